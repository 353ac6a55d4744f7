package dev.loadline.app.internal.infer;

import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A dataset for sample files: one family for each header. */
public record Proposal(String name, List<FileFamily> families) {

  private static final int LONGEST_NAME = 60;

  /** What the user has said. The key may be empty. */
  public record Wishes(SourceOptions options, List<String> key) {}

  /**
   * Reads the files. One that no load could read is a {@code LoadException}.
   *
   * @param folder the dataset file's, absolute
   */
  public static Proposal of(List<Path> files, Wishes wishes, Path folder) {
    Map<Path, Path> distinct = new LinkedHashMap<>();
    files.forEach(file -> distinct.putIfAbsent(file.toAbsolutePath().normalize(), file));
    List<List<SampleFile>> groups = new ArrayList<>();
    for (Path file : distinct.values()) {
      SampleFile sample = SampleFile.of(file, wishes.options);
      groups.stream()
          .filter(group -> belongTogether(group.getFirst(), sample))
          .findFirst()
          .ifPresentOrElse(
              group -> group.add(sample), () -> groups.add(new ArrayList<>(List.of(sample))));
    }
    Set<String> taken = new HashSet<>();
    return new Proposal(
        nameFor(folder),
        groups.stream().map(group -> new FileFamily(group, wishes, folder, taken)).toList());
  }

  public String yaml() {
    return ProposalYaml.of(this);
  }

  /**
   * Headers drift, so files whose paths differ only in digits need share only most columns, and
   * only in a date, one.
   */
  private static boolean belongTogether(SampleFile one, SampleFile other) {
    Set<String> shared = new HashSet<>(one.squeezedFields());
    shared.retainAll(other.squeezedFields());
    int most = Math.max(one.squeezedFields().size(), other.squeezedFields().size());
    boolean daily =
        SamplePath.withoutDates(one.file().toAbsolutePath().toString())
            .equals(SamplePath.withoutDates(other.file().toAbsolutePath().toString()));
    boolean numbered = shapeOf(one.file()).equals(shapeOf(other.file()));
    return one.kind() == other.kind()
        && one.options().equals(other.options())
        && (shared.size() == most
            || (numbered && 2 * shared.size() > most)
            || (daily && !shared.isEmpty()));
  }

  private static String shapeOf(Path file) {
    return file.toAbsolutePath().normalize().toString().replaceAll("\\d+", "0");
  }

  /** The folder's name, as far as a Kafka topic's name allows. */
  private static String nameFor(Path folder) {
    Path last = folder.getFileName();
    String name =
        Normalizer.normalize(last == null ? "" : last.toString(), Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^A-Za-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    return name.isEmpty() ? "data" : name.substring(0, Math.min(name.length(), LONGEST_NAME));
  }
}
