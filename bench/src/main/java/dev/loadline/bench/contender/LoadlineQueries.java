package dev.loadline.bench.contender;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.bench.data.QueryAnswer;
import dev.loadline.bench.data.ShapeTable;
import dev.loadline.bench.data.Tpch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A node that is asked over HTTP, or by the command line. */
public record LoadlineQueries(BenchmarkNodeProcess process) implements QueryContender {

  private static final JsonFactory JSON = new JsonFactory();

  @Override
  public String name() {
    return "Loadline";
  }

  @Override
  public String settings() {
    return "a node in its own process, asked over HTTP; JVM options: " + process.javaOptions();
  }

  /** Starts the node with these tables, and loads them. */
  public void startWith(Tpch data) throws Exception {
    Files.writeString(
        process.folder().resolve("loadline.yaml"),
        "name: tpch\nhttp: {port: 0}\n" + data.datasetSections());
    process.start(name());
    for (ShapeTable table : Tpch.tables()) {
      Programs.run(process.command("load", table.name()));
    }
  }

  @Override
  public QueryAnswer ask(String sql) throws IOException {
    try (JsonParser json = JSON.createParser(process.post("/v1/sql?timeLimit=10m", sql))) {
      json.nextToken();
      while (!"rows".equals(json.nextFieldName())) {
        json.nextToken();
        json.skipChildren();
      }
      json.nextToken();
      List<List<String>> rows = new ArrayList<>();
      while (json.nextToken() == JsonToken.START_OBJECT) {
        List<String> cells = new ArrayList<>();
        while (json.nextFieldName() != null) {
          json.nextToken();
          cells.add(json.getText());
        }
        rows.add(cells);
      }
      if (json.nextToken() != JsonToken.END_OBJECT) {
        throw new IOException("The query failed after " + rows.size() + " rows.");
      }
      return new QueryAnswer(rows);
    }
  }

  /** Runs {@code loadline} with these arguments, and its output going to the file. */
  public void call(Path output, String... arguments) throws IOException {
    Process call =
        process
            .command(arguments)
            .redirectOutput(output.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (call.onExit().join().exitValue() != 0) {
      throw new IOException("loadline " + String.join(" ", arguments) + " failed.");
    }
  }

  @Override
  public void close() throws IOException {
    process.end(true);
  }
}
