package dev.loadline.app.internal.infer;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One of the files that the user named.
 *
 * @param options the user's, and those that its first records call for
 * @param hasUnnamedValues whether a column without a name holds any
 */
record SampleFile(
    Path file,
    SourceKind kind,
    SourceOptions options,
    List<String> header,
    boolean hasUnnamedValues) {

  /**
   * Reads its start. One that no load could read, or that reads two ways, is a {@link
   * LoadException}.
   */
  static SampleFile of(Path file, SourceOptions given) {
    SourceKind kind = SourceKind.of(file, given);
    SourceOptions options = given.of(kind);
    FirstRecords start = new FirstRecords(source(file, kind, options));
    if (kind.takes("header") && !options.has("header") && !options.has("columns")) {
      HeaderCheck doubts = new HeaderCheck(start);
      if (doubts.isSurelyData()) {
        return of(file, options.with("header", false));
      }
      doubts
          .question()
          .ifPresent(
              question -> {
                throw unusable(file, question);
              });
    }
    if (kind.takes("records")
        && !options.has("records")
        && start.records().size() == 1
        && !file.toString().matches("(?i).*\\.(jsonl|ndjson|jsonlines)(\\.\\w+)?")) {
      List<String> lists =
          start.unfitFields().stream()
              .filter(field -> holdsRecords(file, options.with("records", field)))
              .toList();
      if (lists.size() > 1) {
        throw unusable(
            file, "It has records in %s. Choose one with --records.".formatted(Names.list(lists)));
      }
      if (!lists.isEmpty()) {
        return of(file, options.with("records", lists.getFirst()));
      }
    }
    List<String> header = start.header();
    SampleFile sample =
        new SampleFile(
            file,
            kind,
            options,
            header,
            IntStream.range(0, header.size())
                .anyMatch(
                    field -> header.get(field).isBlank() && !start.valuesOf(field, 0).isEmpty()));
    sample.checkFields();
    return sample;
  }

  /** The header without the fields that have no name, which no column can take. */
  List<String> fields() {
    return header.stream().filter(name -> !name.isBlank()).toList();
  }

  /** The names, in the loosest form in which a load matches them. */
  Set<String> squeezedFields() {
    return Set.copyOf(fields().stream().map(Names::squeeze).toList());
  }

  void read(SourceOptions settled, Function<Header, Records> open) {
    SampleFetch.run(source(file, kind, settled), open);
  }

  private static Source source(Path file, SourceKind kind, SourceOptions options) {
    return options.source(kind, Path.of(""), "*").sampling(List.of(file));
  }

  private static boolean holdsRecords(Path file, SourceOptions options) {
    try {
      return !new FirstRecords(source(file, SourceKind.JSONL, options)).records().isEmpty();
    } catch (LoadException noList) {
      return false;
    }
  }

  private void checkFields() {
    if (fields().isEmpty()) {
      throw unusable(file, "It names no columns. Give a file that has a header or records.");
    }
    Set<String> seen = new HashSet<>();
    for (String field : fields()) {
      if (!seen.add(Names.fold(field))) {
        throw unusable(
            file,
            "It has the column %s twice. Rename one of them, or give all names with --columns. If that row is data, give --no-header."
                .formatted(Names.quote(field)));
      }
    }
  }

  static LoadException unusable(Path file, String problem) {
    return new LoadException(ErrorCode.BAD_HEADER, file + ": " + problem);
  }
}
