package dev.loadline.it.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.loadline.it.architecture.Product.CHECKPOINT;
import static dev.loadline.it.architecture.Product.CLASSES;
import static dev.loadline.it.architecture.Product.PROCESSOR;
import static dev.loadline.it.architecture.Product.STORE;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.lang.ArchRule;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The core is handed its threads and its clock, so that a test can step it. */
class SteppableCoreIT {

  /** Each line matches the start of a full name, such as {@code java.lang.Thread.start()}. */
  private static final String STARTS_A_THREAD =
      """
      java.lang.Thread.(<init>|start|ofPlatform|ofVirtual)
      java.lang.ref.Cleaner.create
      java.util.Timer.<init>
      java.util.concurrent.Executors.new
      java.util.concurrent.(ForkJoinPool|\\w*ThreadPoolExecutor).(<init>|commonPool)
      java.util.concurrent.Completable\\w+.(orTimeout|completeOnTimeout|delayedExecutor)
      java.util.concurrent.Complet\\w+.\\w+Async(?!.*Executor)
      java.util.[\\w.]+.parallel
      """;

  private static final String READS_A_GLOBAL_CLOCK =
      """
      java.lang.System.(currentTimeMillis|nanoTime)
      java.time.\\w+.now(?!.*Clock)
      java.time.(Clock|InstantSource).(system|tick[A-Z])
      java.time.ZoneId.systemDefault
      java.util.Date.<init>\\(\\)
      java.util.Calendar.getInstance
      """;

  @Test
  void theCoreStartsNoThread() {
    holdsInTheCoreAndNotInTheApp("starts a thread", STARTS_A_THREAD);
  }

  @Test
  void theCoreReadsNoGlobalClock() {
    holdsInTheCoreAndNotInTheApp("reads a global clock", READS_A_GLOBAL_CLOCK);
  }

  /** The app does these things, which shows that the patterns can match. */
  private static void holdsInTheCoreAndNotInTheApp(String deed, String lines) {
    Pattern calls = Pattern.compile(String.join("|", lines.lines().toList()));

    forbid(deed, calls, CHECKPOINT, STORE, PROCESSOR).check(CLASSES);
    assertThat(forbid(deed, calls, Product.APP).evaluate(CLASSES).hasViolation()).isTrue();
  }

  private static ArchRule forbid(String deed, Pattern calls, String... packages) {
    return noClasses()
        .that()
        .resideInAnyPackage(packages)
        .and()
        .resideOutsideOfPackage("dev.loadline.processor.testkit")
        .should()
        .accessTargetWhere(
            describe(
                deed,
                (JavaAccess<?> access) ->
                    calls.matcher(access.getTarget().getFullName()).lookingAt()));
  }
}
