package dev.loadline.it.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Set;

/** The classes that are shipped, imported once. */
final class Product {

  static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.loadline");

  static final String CHECKPOINT = "dev.loadline.checkpoint..";
  static final String STORE = "dev.loadline.store..";
  static final String PROCESSOR = "dev.loadline.processor..";
  static final String CONNECTORS = "dev.loadline.connectors..";
  static final String SQL = "dev.loadline.sql..";
  static final String APP = "dev.loadline.app..";

  static final DescribedPredicate<JavaClass> INTERNAL =
      resideInAnyPackage("dev.loadline..internal..");

  private Product() {}

  /** Whether code in another package can name the type. */
  static boolean isReachable(JavaClass type) {
    return isVisible(type) && type.getEnclosingClass().map(Product::isReachable).orElse(true);
  }

  static boolean isVisible(HasModifiers declaration) {
    Set<JavaModifier> modifiers = declaration.getModifiers();
    return modifiers.contains(JavaModifier.PUBLIC) || modifiers.contains(JavaModifier.PROTECTED);
  }
}
