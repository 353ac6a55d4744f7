package dev.loadline.app.internal.infer;

import static java.util.Objects.requireNonNull;

import dev.loadline.app.internal.output.Text;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.internal.value.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Files that belong together, the table that they make, and the topics that read them. */
public final class FileFamily {

  private static final String ENDINGS = "(?i)(\\.snappy)?(\\.[a-z]{2,9})?(\\.(gz|zstd?|zip))?$";

  private final String name;
  private final SourceKind kind;
  private final int files;
  private final List<SamplePath> read;
  private final boolean hasUnnamedColumn;
  private final SourceOptions options;
  private final boolean assumesNoHeader;
  private final TableDraft table;
  private final Map<String, String> pathsByTopic = new LinkedHashMap<>();

  /** Reads the files. Its table's and topics' names join those that are {@code taken}. */
  FileFamily(List<SampleFile> samples, Proposal.Wishes wishes, Path folder, Set<String> taken) {
    List<SamplePath> paths = SamplePath.of(samples, folder);
    List<String> patterns = PathPatternChooser.of(paths, folder);
    read = patterns.size() == 1 ? DateSample.of(paths) : paths;
    try (TableSurvey survey = survey(read)) {
      options = survey.settledOptions();
      table = new TableDraft(survey, paths.getFirst().date() != null, wishes.key());
    }
    kind = samples.getFirst().kind();
    files = samples.size();
    assumesNoHeader = options.has("header") && !wishes.options().has("header");
    hasUnnamedColumn = samples.stream().anyMatch(SampleFile::hasUnnamedValues);
    name = ColumnNames.claim(nameFor(paths.stream().map(SamplePath::template).toList()), taken);
    for (String pattern : patterns) {
      pathsByTopic.put(
          patterns.size() == 1 ? name : ColumnNames.claim(nameFor(List.of(pattern)), taken),
          pattern.replace("{" + SamplePath.SLOT, "{" + table.partitionBy()));
    }
  }

  /** What some columns have settled may settle others, so those are read again. */
  private static TableSurvey survey(List<SamplePath> paths) {
    SourceOptions given = paths.getFirst().sample().options();
    TableSurvey first = new TableSurvey(paths, given);
    SourceOptions settled = first.settledOptions();
    if (settled.equals(given)
        || first.columns().stream().noneMatch(column -> column.verdict().needsAnswer())) {
      return first;
    }
    first.close();
    return new TableSurvey(paths, settled);
  }

  /** Of the table, and of the topic or alias that loads it. */
  public String name() {
    return name;
  }

  public List<String> topics() {
    return List.copyOf(pathsByTopic.keySet());
  }

  /** Whether a command for it names a date, or else says that it means all. */
  public boolean isDated() {
    return pathsByTopic.values().stream()
        .anyMatch(path -> path.contains("{" + table.partitionBy()));
  }

  /** Selects the files that it has read. */
  public Scope scope() {
    return read.size() == files
        ? Scope.EMPTY
        : Scope.EMPTY.with(
            requireNonNull(table.partitionBy()),
            new Scope.AnyOf(
                read.stream()
                    .<Object>map(path -> requireNonNull(path.date()))
                    .distinct()
                    .toList()));
  }

  public String summary() {
    return "%s: %s from %s, %s, key %s"
        .formatted(
            name,
            Text.count(table.rows(), "row"),
            (read.size() < files ? read.size() + " of " : "") + Text.count(files, "file"),
            Text.count(table.columns().size(), "column"),
            Names.list(table.key()));
  }

  /** What the files left open, and the user should settle. */
  public List<String> questions() {
    List<String> questions = new ArrayList<>();
    if (read.size() < files) {
      questions.add(
          "%s's key and types fit the %s that were read. Try the others before you load, since a key is hard to change: load %1$s --all --dry-run"
              .formatted(name, Text.count(read.size(), "file")));
    }
    if (assumesNoHeader) {
      questions.add(
          name
              + " seems to have no header, so its first row is loaded too. Name the columns with --columns, or give --header if that row names them.");
    }
    if (table.origin().isPresent()) {
      questions.add(
          name
              + " has no columns that tell its rows apart, so its key has each row's file and number. All rows are kept, and a file that is loaded again overwrites its own, but keeps those past its new end. So give each delivery a name of its own and correct it with replace, or name a key with --key.");
    }
    table.columns().stream()
        .filter(column -> column.verdict().needsAnswer())
        .map(c -> "%s.%s stays a string: %s.".formatted(name, c.name(), c.verdict().comment()))
        .forEach(questions::add);
    if (!table.leftOut().isEmpty()) {
      questions.add(
          "%s leaves out %s, since no column type holds such values unchanged."
              .formatted(name, Names.list(table.leftOut())));
    }
    if (hasUnnamedColumn) {
      questions.add(
          name + " leaves out a column that has no name. To load it, name it in the header.");
    }
    return questions;
  }

  SourceKind kind() {
    return kind;
  }

  SourceOptions options() {
    return options;
  }

  TableDraft table() {
    return table;
  }

  Map<String, String> pathsByTopic() {
    return pathsByTopic;
  }

  /** What the files' names have in common or, if that is no word, their nearest folder's name. */
  private static String nameFor(List<String> templates) {
    List<List<String>> paths =
        templates.stream()
            .map(path -> SamplePath.withoutDates(path).replaceFirst(ENDINGS, ""))
            .map(path -> List.of(path.split("/", -1)).reversed())
            .toList();
    int depth = paths.stream().mapToInt(List::size).min().orElse(0);
    for (int i = 0; i < depth; i++) {
      int level = i;
      String word =
          PathPatternChooser.commonStart(paths.stream().map(path -> path.get(level)).toList())
              .replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_")
              .replaceAll("^[^\\p{L}]+|_$", "");
      if (!word.isEmpty() && !word.equals("part") && !paths.getFirst().get(level).endsWith("=")) {
        return word;
      }
    }
    return "data";
  }
}
