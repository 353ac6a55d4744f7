package dev.loadline.processor.internal.cluster.version;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaJson;
import dev.loadline.processor.internal.port.JournalRecord;
import dev.loadline.store.Table;
import dev.loadline.store.internal.codec.TableLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the nodes of a dataset must agree on. Of two declarations with one number, the first counts.
 *
 * <pre>
 * {"format": 1, "number": 3, "schema": {...}, "topics": {"trades": "trades", "eod": "fixes,trades"},
 *  "derived": {"Totals": "totals"}}
 * </pre>
 *
 * @param topics each name that a command may request, with the topics that it stands for
 * @param derived see {@link DerivedTables#after}; null if the record does not say
 */
record DatasetDeclaration(
    long number, Schema schema, Map<String, String> topics, @Nullable Map<String, String> derived) {
  static final DatasetDeclaration NONE = new DatasetDeclaration(0, Schema.NONE, Map.of(), Map.of());

  private static final int FORMAT = 1;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Throws a {@link DatasetException} if the dataset would lose or misread stored rows. */
  DatasetDeclaration followedBy(Definition dataset) {
    SortedMap<String, String> requestable = new TreeMap<>();
    for (String name : dataset.requestableNames()) {
      requestable.put(
          name,
          dataset.resolve(List.of(name)).stream()
              .map(Topic::name)
              .sorted()
              .collect(Collectors.joining(",")));
    }
    return new DatasetDeclaration(
        number + 1, schema.evolveTo(dataset), requestable, DerivedTables.after(this, dataset));
  }

  boolean hasTriggersAndTopicsOf(DatasetDeclaration other) {
    return schema.triggers().equals(other.schema.triggers()) && topics.equals(other.topics);
  }

  /** What the dataset has otherwise than this, such as "trigger totals"; nothing if they agree. */
  List<String> differencesFrom(Definition dataset) {
    DatasetDeclaration other;
    try {
      other = followedBy(dataset);
    } catch (DatasetException doesNotFit) {
      return List.of("its tables");
    }
    List<String> differences = differing("trigger", schema.triggers(), other.schema.triggers());
    if (differences.isEmpty() && other.schema.version() != schema.version()) {
      differences.add("its tables");
    }
    differences.addAll(differing("topic", topics, other.topics));
    return differences;
  }

  Set<String> tablesWiderThanIn(Definition dataset) {
    return schema.catalog().layouts().stream()
        .map(TableLayout::table)
        .filter(
            table ->
                dataset.tables().containsKey(table.name())
                    && !dataset.table(table.name()).columns().containsAll(table.columns()))
        .map(Table::name)
        .collect(Collectors.toSet());
  }

  String toJson() {
    ObjectNode root = JSON.createObjectNode().put("format", FORMAT).put("number", number);
    root.putRawValue("schema", new RawValue(SchemaJson.write(schema)));
    topics.forEach(root.putObject("topics")::put);
    if (derived != null) {
      derived.forEach(root.putObject("derived")::put);
    }
    return root.toString();
  }

  static DatasetDeclaration read(JournalRecord record, String dataset) {
    try {
      JsonNode root = JSON.readTree(record.bytes());
      int format = root.required("format").asInt();
      if (format != FORMAT) {
        throw new DatasetException(
            "Dataset %s was declared in format %s, but this Loadline reads format %s. Run the newer Loadline that wrote it."
                .formatted(dataset, format, FORMAT));
      }
      return new DatasetDeclaration(
          root.required("number").asLong(),
          SchemaJson.read(root.required("schema").toString()),
          SchemaJson.texts(root.required("topics")),
          root.has("derived") ? SchemaJson.texts(root.required("derived")) : null);
    } catch (IOException | IllegalArgumentException | JournalException e) {
      throw new DatasetException(
          "The record at offset %s of %s.schemas was not written by Loadline. Stop the nodes, delete that Kafka topic, and start a node with the newest dataset first."
              .formatted(record.offset(), dataset));
    }
  }

  private static List<String> differing(
      String kind, Map<String, String> ours, Map<String, String> theirs) {
    TreeSet<String> names = new TreeSet<>(ours.keySet());
    names.addAll(theirs.keySet());
    return names.stream()
        .filter(name -> !Objects.equals(ours.get(name), theirs.get(name)))
        .map(name -> kind + " " + name)
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
