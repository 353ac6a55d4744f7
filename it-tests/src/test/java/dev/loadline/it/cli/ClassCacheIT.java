package dev.loadline.it.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher hides a rehearsal's failure, so only this shows that it still works. */
class ClassCacheIT {

  @Test
  void aCallThatStartsANodeTakesItsClassesFromTheCache(@TempDir Path folder) throws IOException {
    Program program =
        Program.in(folder)
            .with("LOADLINE_NODE_CACHE", "now")
            .with("LOADLINE_JAVA_OPTS", Program.JAVA_OPTIONS + " -Xlog:class+load:file=classes");
    program.write(
        "loadline.yaml",
        """
        name: cached
        tables:
          Prices: {columns: {Symbol: string}, key: [Symbol]}
        topics:
          ticks: {inline: {}, table: Prices}
        """);

    Call.Result count = program.run("query", "Prices", "--count");

    assertThat(count.lines()).as(count.err()).containsExactly("0");
    assertThat(Files.readAllLines(folder.resolve("classes")))
        .filteredOn(line -> line.matches(".* (kafka.server.BrokerServer|io.javalin.Javalin) .*"))
        .hasSize(2)
        .allMatch(line -> line.contains("source: shared objects file"));
  }
}
