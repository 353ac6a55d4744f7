package dev.loadline.processor.internal.cluster.version;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loadline.processor.internal.port.SchemaLog;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Says among the declarations that an import has begun or ended. In between no node may start or
 * claim, so nobody reads a part of the rows.
 *
 * <pre>
 * {"format": 2, "import": "9f2c...", "entries": [1, 1], "finished": false}
 * </pre>
 *
 * @param work a hash of the source and the dataset, which an import that goes on must share
 * @param entries how many each segment's journal had before
 */
public record ImportMark(String work, List<Long> entries, boolean finished) {

  private static final int FORMAT = 2;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The import that has begun and not ended, if there is one. */
  public static Optional<ImportMark> unfinishedIn(SchemaLog log) {
    return log.readFrom(0).reversed().stream()
        .flatMap(record -> read(record.bytes()).stream())
        .findFirst()
        .filter(mark -> !mark.finished);
  }

  public static boolean anyIn(SchemaLog log) {
    return log.readFrom(0).stream().anyMatch(record -> read(record.bytes()).isPresent());
  }

  public void appendTo(SchemaLog log) {
    ObjectNode root = JSON.createObjectNode().put("format", FORMAT).put("import", work);

    entries.forEach(root.putArray("entries")::add);
    log.append(root.put("finished", finished).toString().getBytes(UTF_8));
  }

  /** Empty for any other record. */
  static Optional<ImportMark> read(byte[] record) {
    try {
      JsonNode root = JSON.readTree(record);
      return root.path("format").asInt() != FORMAT || !root.has("import")
          ? Optional.empty()
          : Optional.of(
              new ImportMark(
                  root.required("import").asText(),
                  root.required("entries").valueStream().map(JsonNode::asLong).toList(),
                  root.required("finished").asBoolean()));
    } catch (IOException | IllegalArgumentException other) {
      return Optional.empty();
    }
  }
}
