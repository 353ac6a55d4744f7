package dev.loadline.it.architecture;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.loadline.it.architecture.Product.CLASSES;
import static dev.loadline.it.architecture.Product.INTERNAL;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.domain.JavaType;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** What signatures may show, and how packages and classes are declared. */
class ConventionsIT {

  /** A member's signature or a class's supertype, with every type in it, type arguments too. */
  private record Signature(String name, Set<JavaClass> types) {}

  @Test
  void publicPackagesShowNoInternalType() {
    assertThat(signaturesThatShow(INTERNAL, INTERNAL.negate())).isEmpty();
  }

  @Test
  void noPublicSignatureShowsARocksDbType() {
    assertThat(signaturesThatShow(resideInAPackage("org.rocksdb.."), anyClass -> true)).isEmpty();
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            CLASSES.stream()
                .map(JavaClass::getPackage)
                .filter(home -> !home.isAnnotatedWith(NullMarked.class))
                .map(JavaPackage::getName)
                .distinct())
        .as("packages without a @NullMarked package-info.java")
        .isEmpty();
  }

  @Test
  void classesAreNamedForWhatTheyAre() {
    noClasses().should().haveNameMatching(".*(Util|Manager|Helper|Impl)s?").check(CLASSES);
  }

  private static List<String> signaturesThatShow(
      Predicate<JavaClass> hidden, Predicate<JavaClass> owners) {
    return CLASSES.stream()
        .filter(owners.and(Product::isReachable))
        .flatMap(ConventionsIT::signatures)
        .filter(signature -> signature.types().stream().anyMatch(hidden))
        .map(Signature::name)
        .toList();
  }

  private static Stream<Signature> signatures(JavaClass owner) {
    Stream<JavaType> supertypes =
        Stream.concat(owner.getSuperclass().stream(), owner.getInterfaces().stream());
    Stream<JavaMember> members = owner.getMembers().stream().filter(Product::isVisible);
    return Stream.concat(
        supertypes.map(type -> new Signature(owner.getName(), type.getAllInvolvedRawTypes())),
        members.map(
            member -> new Signature(member.getFullName(), member.getAllInvolvedRawTypes())));
  }
}
