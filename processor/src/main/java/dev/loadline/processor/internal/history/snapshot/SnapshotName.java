package dev.loadline.processor.internal.history.snapshot;

import dev.loadline.processor.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a snapshot's folder: {@code 000000000042-1}, the journal's offset and an edition,
 * which rises when a damaged snapshot is taken again. While it is written or removed, that is
 * followed by {@code .draft-} or {@code .removed-} and a random id.
 */
record SnapshotName(long offset, int edition, State state, String suffix) {

  static final Comparator<SnapshotName> OLDEST_FIRST =
      Comparator.comparingLong(SnapshotName::offset).thenComparingInt(SnapshotName::edition);

  private static final Pattern FORM =
      Pattern.compile("(\\d{12}|[1-9]\\d{12,17})-([1-9]\\d{0,8})(\\.(draft|removed)-[-0-9a-f]+|)");

  enum State {
    DRAFT,
    WHOLE,
    REMOVED
  }

  /** Empty for a file that is not Loadline's. */
  static Optional<SnapshotName> parse(Path folder) {
    Matcher name = FORM.matcher(String.valueOf(folder.getFileName()));
    if (!name.matches()) {
      return Optional.empty();
    }
    String state = name.group(4);
    return Optional.of(
        new SnapshotName(
            Long.parseLong(name.group(1)),
            Integer.parseInt(name.group(2)),
            state == null ? State.WHOLE : State.valueOf(state.toUpperCase(Locale.ROOT)),
            name.group(3)));
  }

  /** Oldest first. */
  static List<SnapshotName> allIn(Path folder) throws IOException {
    return Storage.entriesOf(folder, "").stream()
        .flatMap(entry -> parse(entry.path()).stream())
        .sorted(OLDEST_FIRST)
        .toList();
  }

  static List<SnapshotName> wholeAmong(List<SnapshotName> names) {
    return names.stream().filter(name -> name.state == State.WHOLE).toList();
  }

  static SnapshotName next(long offset, List<SnapshotName> taken) {
    int last =
        taken.stream()
            .filter(name -> name.offset == offset)
            .mapToInt(SnapshotName::edition)
            .max()
            .orElse(0);
    return new SnapshotName(offset, last + 1, State.WHOLE, "");
  }

  SnapshotName as(State passing, UUID id) {
    return new SnapshotName(
        offset, edition, passing, "." + passing.name().toLowerCase(Locale.ROOT) + "-" + id);
  }

  Path in(Path folder) {
    return folder.resolve(toString());
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%012d-%d%s", offset, edition, suffix);
  }
}
