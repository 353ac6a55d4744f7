package dev.loadline.processor.internal.past;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.processor.internal.storage.PathPlaceholders;
import dev.loadline.processor.source.Source;
import dev.loadline.store.Column;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Row;
import dev.loadline.store.internal.codec.TableLayout;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Says in words where an operation got a row of one table from. */
record RowSources(Definition dataset, TableLayout table, Outcome outcome) {
  private static final int MOST_FILES_NAMED = 3;

  String of(Step step, Row row) {
    Outcome.Request asked = outcome.command();
    String point = asked == null ? null : asked.point();
    return switch (step.kind()) {
      case LOAD -> filesOf(List.of(step.name()), row);
      case UNLOAD -> "topic " + step.name();
      case TRIGGER -> "trigger " + step.name();
      case RESTORE -> point == null ? step.name() : "restore to " + point;
      case REPLAY -> "replay from " + point;
      default -> step.kind().name().toLowerCase(Locale.ROOT);
    };
  }

  /** For an operation whose steps have left the journal. */
  Optional<String> ofLoad(Row row) {
    List<String> topics =
        outcome.sources().stream()
            .map(Outcome.SourceCounts::topic)
            .distinct()
            .filter(
                name ->
                    topic(name)
                        .map(topic -> topic.tables().contains(table.table().name()))
                        .orElse(true))
            .toList();
    return topics.isEmpty() ? Optional.empty() : Optional.of(filesOf(topics, row));
  }

  /** The journal has a topic's rows sorted by key, so only their paths can tell files apart. */
  private String filesOf(List<String> topics, Row row) {
    List<Outcome.SourceCounts> read =
        outcome.sources().stream()
            .filter(
                source ->
                    topics.contains(source.topic()) && source.file() != null && source.loaded() > 0)
            .toList();
    List<Outcome.SourceCounts> fitting =
        read.size() < 2 ? read : read.stream().filter(source -> mayHold(source, row)).toList();
    List<String> files =
        (fitting.isEmpty() ? read : fitting)
            .stream().flatMap(source -> Stream.ofNullable(source.file())).distinct().toList();
    String ofTopics = "topic " + String.join(" or ", topics);
    return files.isEmpty()
        ? ofTopics
        : files.size() <= MOST_FILES_NAMED
            ? String.join(" or ", files)
            : "one of %s files of %s".formatted(files.size(), ofTopics);
  }

  private boolean mayHold(Outcome.SourceCounts file, Row row) {
    Source source = topic(file.topic()).map(Topic::source).orElse(null);
    if (!(source instanceof PathPlaceholders paths)) {
      return true;
    }
    Function<String, ColumnType> types =
        name ->
            table
                .table()
                .findColumn(name)
                .map(Column::type)
                .orElseGet(() -> source.placeholders().getOrDefault(name, ColumnType.STRING));
    return paths.valuesIn(String.valueOf(file.file()), types).entrySet().stream()
        .filter(value -> row.columns().contains(value.getKey()) && row.get(value.getKey()) != null)
        .allMatch(value -> value.getValue().equals(row.get(value.getKey())));
  }

  private Optional<Topic> topic(String name) {
    return Optional.ofNullable(dataset.topics().get(name));
  }
}
