package dev.loadline.it.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static dev.loadline.it.architecture.Product.APP;
import static dev.loadline.it.architecture.Product.CHECKPOINT;
import static dev.loadline.it.architecture.Product.CLASSES;
import static dev.loadline.it.architecture.Product.CONNECTORS;
import static dev.loadline.it.architecture.Product.PROCESSOR;
import static dev.loadline.it.architecture.Product.SQL;
import static dev.loadline.it.architecture.Product.STORE;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import org.junit.jupiter.api.Test;

/** What each module may use. */
class ModulesIT {

  @Test
  void modulesUseOnlyThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("checkpoint")
        .definedBy(CHECKPOINT)
        .layer("store")
        .definedBy(STORE)
        .layer("processor")
        .definedBy(PROCESSOR)
        .layer("connectors")
        .definedBy(CONNECTORS)
        .layer("sql")
        .definedBy(SQL)
        .layer("app")
        .definedBy(APP)
        .whereLayer("checkpoint")
        .mayNotAccessAnyLayer()
        .whereLayer("store")
        .mayNotAccessAnyLayer()
        .whereLayer("processor")
        .mayOnlyAccessLayers("checkpoint", "store")
        .whereLayer("connectors")
        .mayOnlyAccessLayers("checkpoint", "store", "processor")
        .whereLayer("sql")
        .mayOnlyAccessLayers("checkpoint", "store", "processor")
        .check(CLASSES);
  }

  @Test
  void connectorsUseOnlyWhatOtherModulesOffer() {
    useOnly(
        CONNECTORS,
        "..checkpoint.internal.fault",
        "..checkpoint.internal.stream",
        "..processor.internal.cluster",
        "..processor.internal.command",
        "..processor.internal.command.json",
        "..processor.internal.follow..",
        "..processor.internal.hash",
        "..processor.internal.ingest.split",
        "..processor.internal.json",
        "..processor.internal.port",
        "..processor.internal.projection.json",
        "..processor.internal.seal",
        "..processor.internal.storage",
        "..processor.internal.watch..",
        // Only PrivateFiles, and StoreException, which a source must let pass, and never blame on
        // its command.
        "..store.internal",
        "..store.internal.batch",
        "..store.internal.bytes",
        "..store.internal.text",
        "..store.internal.type",
        "..store.internal.value");
  }

  @Test
  void sqlUsesOnlyWhatOtherModulesOffer() {
    useOnly(
        SQL,
        "..checkpoint.internal.fault",
        "..processor.internal.dataset",
        "..processor.internal.dataset.builtin",
        "..processor.internal.expression",
        "..store.internal",
        "..store.internal.aggregate",
        "..store.internal.batch",
        "..store.internal.bytes",
        "..store.internal.codec",
        "..store.internal.parallel",
        "..store.internal.query",
        "..store.internal.sort",
        "..store.internal.transaction",
        "..store.internal.type",
        "..store.internal.value");
  }

  @Test
  void rocksDbStaysInOnePackage() {
    confine(resideInAPackage("org.rocksdb.."), "dev.loadline.store.internal.rocks");
  }

  @Test
  void kafkaStaysInItsConnectorAndTheEmbeddedBroker() {
    confine(
        resideInAnyPackage("org.apache.kafka..", "kafka.."),
        "dev.loadline.connectors.internal.kafka",
        "dev.loadline.app.internal.broker");
  }

  @Test
  void theAwsSdkStaysInItsConnector() {
    confine(resideInAPackage("software.amazon.."), "dev.loadline.connectors.internal.s3");
  }

  @Test
  void calciteStaysInTheSqlModule() {
    confine(resideInAPackage("org.apache.calcite.."), SQL);
  }

  @Test
  void theStoreKnowsNothingOfAxon() {
    noClasses()
        .that()
        .resideInAPackage(STORE)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.axonframework..")
        .check(CLASSES);
  }

  private static void useOnly(String module, String... offered) {
    noClasses()
        .that()
        .resideInAPackage(module)
        .should()
        .dependOnClassesThat(
            Product.INTERNAL
                .and(not(resideInAPackage(module)))
                .and(not(resideInAnyPackage(offered))))
        .check(CLASSES);
  }

  private static void confine(DescribedPredicate<JavaClass> library, String... packages) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages)
        .should()
        .dependOnClassesThat(library)
        .check(CLASSES);
  }
}
