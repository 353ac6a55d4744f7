package dev.loadline.app.internal.infer;

import dev.loadline.app.internal.config.ConfigException;
import dev.loadline.processor.command.LoadException;
import dev.loadline.store.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Chooses the path patterns, one a topic, for a table's files. */
final class PathPatternChooser {

  /** A wildcard stands for whole words, numbers and placeholders, never for a part of one. */
  private static final Pattern WORD = Pattern.compile("\\{[^}]*}|\\p{L}+|\\d+|.", Pattern.DOTALL);

  private static final Pattern BETWEEN_NAMES = Pattern.compile("/(?![^{]*})");

  private PathPatternChooser() {}

  /**
   * One pattern with wildcards if that matches these files and none of another table, or else each
   * one's own.
   */
  static List<String> of(List<SamplePath> paths, Path folder) {
    List<String> templates = paths.stream().map(SamplePath::template).distinct().toList();
    if (templates.size() == 1) {
      return templates;
    }
    return merged(templates)
        .filter(pattern -> matchesOneTable(pattern, paths, folder))
        .map(List::of)
        .orElse(templates);
  }

  /** The words that the texts have in common at their start. */
  static String commonStart(List<String> texts) {
    List<List<String>> words = texts.stream().map(PathPatternChooser::words).toList();
    return String.join("", words.getFirst().subList(0, commonLength(words)));
  }

  private static Optional<String> merged(List<String> templates) {
    List<List<String>> names =
        templates.stream().map(template -> List.of(BETWEEN_NAMES.split(template, -1))).toList();
    int depth = names.getFirst().size();
    if (names.stream().anyMatch(own -> own.size() != depth)) {
      return Optional.empty();
    }
    List<String> merged = new ArrayList<>();
    for (int i = 0; i < depth; i++) {
      int level = i;
      merged.add(mergedName(names.stream().map(own -> own.get(level)).distinct().toList()));
    }
    String pattern = String.join("/", merged);
    boolean lostItsDate = templates.getFirst().contains("{") && !pattern.contains("{");
    return lostItsDate ? Optional.empty() : Optional.of(pattern);
  }

  private static String mergedName(List<String> names) {
    if (names.size() == 1) {
      return names.getFirst();
    }
    String start = commonStart(names);
    List<List<String>> backwards =
        names.stream().map(name -> words(name.substring(start.length())).reversed()).toList();
    List<String> end = backwards.getFirst().subList(0, commonLength(backwards)).reversed();
    return start + "*" + String.join("", end);
  }

  private static List<String> words(String name) {
    return WORD.matcher(name).results().map(MatchResult::group).toList();
  }

  private static int commonLength(List<List<String>> lists) {
    List<String> first = lists.getFirst();
    int length = first.size();
    for (List<String> list : lists) {
      int same = 0;
      while (same < Math.min(length, list.size()) && list.get(same).equals(first.get(same))) {
        same++;
      }
      length = same;
    }
    return length;
  }

  private static boolean matchesOneTable(String pattern, List<SamplePath> paths, Path folder) {
    Set<Path> wanted =
        paths.stream()
            .map(path -> path.sample().file().toAbsolutePath().normalize())
            .collect(Collectors.toSet());
    Set<Set<String>> headers =
        paths.stream().map(path -> path.sample().squeezedFields()).collect(Collectors.toSet());
    SampleFile first = paths.getFirst().sample();
    try {
      Set<Path> matched =
          Set.copyOf(
              first
                  .options()
                  .source(first.kind(), folder, pattern)
                  .matches(
                      name -> name.equals(SamplePath.SLOT) ? ColumnType.DATE : ColumnType.STRING));
      return matched.containsAll(wanted)
          && matched.stream()
              .allMatch(
                  file ->
                      wanted.contains(file)
                          || headers.contains(
                              SampleFile.of(file, first.options()).squeezedFields()));
    } catch (LoadException | ConfigException unusable) {
      return false;
    }
  }
}
