package dev.loadline.it.cli;

import static dev.loadline.it.fixture.PlainKafka.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's cache of a node's classes. It hides its failures, so only this shows them. */
class ClassCacheIT {

  private static final String DATASET =
      """
      name: cached
      tables:
        Prices: {columns: {Symbol: string}, key: [Symbol]}
      topics:
        ticks: {inline: {}, table: Prices}
      """;

  private final List<ProcessHandle> makers = new ArrayList<>();

  @TempDir Path folder;

  private Program program;

  @BeforeEach
  void writeDataset() {
    program = Program.in(folder);
    program.write("loadline.yaml", DATASET);
  }

  @AfterEach
  void killMakers() {
    makers.forEach(ClassCacheIT::kill);
  }

  @Test
  void aCallThatStartsANodeTakesItsClassesFromTheCache() throws IOException {
    Call.Result count =
        program
            .with("LOADLINE_NODE_CACHE", "now")
            .withJavaOptions("-Xlog:class+load:file=classes")
            .run("query", "Prices", "--count");

    assertThat(count.lines()).as(count.err()).containsExactly("0");
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .filteredOn(line -> line.matches(".* (kafka.server.BrokerServer|io.javalin.Javalin) .*"))
        .hasSize(2)
        .allMatch(line -> line.contains("source: shared objects file"));
  }

  @Test
  void oneRehearsalRunsBehindTheCallsAndIsClearedAwayOnceKilled() throws IOException {
    ProcessHandle maker = checkAndFindMaker();
    List<Path> during = cached();

    assertThat(checkAndFindMaker()).isEqualTo(maker);
    assertThat(cached()).isEqualTo(during);

    Path leftover = during.stream().filter(Files::isDirectory).findAny().orElseThrow();
    kill(maker);

    assertThat(checkAndFindMaker()).isNotEqualTo(maker);
    assertThat(leftover).doesNotExist();
  }

  @Test
  void aRehearsalThatFailsLeavesOnlyAMarkAndCallsGoWithout() throws IOException {
    ProcessHandle maker = checkAndFindMaker();

    rehearsalOf(maker).orElseThrow().destroyForcibly();
    eventually().until(() -> !maker.isAlive());

    assertThat(cached()).singleElement().satisfies(mark -> assertThat(mark).isEmptyFile());
    check();
    assertThat(cached()).allMatch(Files::isRegularFile);
  }

  @ParameterizedTest
  @CsvSource({
    "-c live/a.yaml T, false",
    "-clive/a.yaml T, false",
    "T --config=live/a.yaml, false",
    "--data-dir live/.loadline T, false",
    "--data-dir=live/.loadline T, false",
    "T --url=u, false",
    "--config=a.yaml live/T, true",
    "-c live/a.yaml --data-dir=other, true"
  })
  void aCallGoesWithoutANodesClassesIfItsOptionsLeadToARunningNode(String words, boolean needed) {
    program.write("live/.loadline/node.lock", ProcessHandle.current().pid() + "\n");

    Call.Result guess =
        program.shell(
            ". \"${LOADLINE%/*}/scripts/class-cache.sh\"; needs_node_classes query " + words);

    assertThat(guess.err()).isEmpty();
    assertThat(guess.status()).isEqualTo(needed ? 0 : 1);
  }

  /**
   * A call ends only when its pipes have closed, and the rehearsal has to be running after that.
   */
  private ProcessHandle checkAndFindMaker() {
    check();
    ProcessHandle maker =
        eventually()
            .ignoreExceptions()
            .until(this::holderOfTheLock, holder -> rehearsalOf(holder).isPresent());
    makers.add(maker);
    return maker;
  }

  private void check() {
    Call.Result check =
        program
            .with("LOADLINE_NODE_CACHE", "later")
            .with("LOADLINE_CACHE", "cache")
            .shell("\"$LOADLINE\" check 3>&1");
    assertThat(check.status()).as(check.err()).isZero();
    assertThat(check.err()).isEmpty();
  }

  private ProcessHandle holderOfTheLock() throws IOException {
    Path lock = cached().stream().filter(Files::isSymbolicLink).findAny().orElseThrow();
    return ProcessHandle.of(Long.parseLong(Files.readSymbolicLink(lock).toString())).orElseThrow();
  }

  private List<Path> cached() throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("cache"))) {
      return files.sorted().toList();
    }
  }

  private static Optional<ProcessHandle> rehearsalOf(ProcessHandle maker) {
    return maker
        .descendants()
        .filter(process -> process.info().command().orElse("").endsWith("/java"))
        .findFirst();
  }

  /** Parents go first, so that none cleans up after its child. */
  private static void kill(ProcessHandle process) {
    List<ProcessHandle> children = process.children().toList();
    process.destroyForcibly();
    eventually().until(() -> !process.isAlive());
    children.forEach(ClassCacheIT::kill);
  }
}
