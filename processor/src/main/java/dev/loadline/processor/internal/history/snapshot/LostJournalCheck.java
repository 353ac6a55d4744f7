package dev.loadline.processor.internal.history.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.dataset.Snapshots;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.storage.Storage;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps a dataset from starting empty where its snapshots show that it has had another journal. */
public final class LostJournalCheck {

  private LostJournalCheck() {}

  /**
   * Throws a {@link DatasetException} if the journal has never had a record, and the snapshot
   * folder holds snapshots of another journal of this dataset.
   *
   * @param wayBack a sentence that says how to get that journal back
   */
  public static void refuse(Definition dataset, Journal journal, String wayBack) {
    Snapshots policy = dataset.snapshots();
    if (policy == null) {
      return;
    }
    List<Path> others = otherJournals(policy.folder(), dataset.name(), journal);
    if (!others.isEmpty()
        && IntStream.range(0, dataset.segments()).allMatch(segment -> isEmpty(journal, segment))) {
      String folders = others.stream().map(Path::toString).collect(Collectors.joining(" and "));
      throw new DatasetException(
          "Dataset %s has snapshots in %s, but their journal is missing, so it would start empty. The snapshots were not touched. %s To start empty on purpose, move %s out of the snapshot folder, or set another snapshots.folder."
              .formatted(dataset.name(), folders, wayBack, folders));
    }
  }

  /** Ids have one length, which tells this dataset's folders from those of a longer name. */
  private static List<Path> otherJournals(Path root, String dataset, Journal journal) {
    String prefix = URLEncoder.encode(dataset + "-", UTF_8);
    String own = prefix + URLEncoder.encode(journal.identity().streamId(), UTF_8);
    List<Path> others = new ArrayList<>();
    try {
      for (Path folder : Storage.foldersIn(root)) {
        String name = String.valueOf(folder.getFileName());
        if (name.startsWith(prefix)
            && name.length() == own.length()
            && !name.equals(own)
            && holdsSnapshot(folder)) {
          others.add(folder);
        }
      }
    } catch (IOException e) {
      if (isEmpty(journal, 0)) {
        throw new DatasetException(
            "Dataset %s would start empty, and whether it has snapshots in %s is unknown: %s. Make that folder readable."
                .formatted(dataset, root, e));
      }
    }
    return others;
  }

  private static boolean holdsSnapshot(Path journal) throws IOException {
    for (Path segment : Storage.foldersIn(journal)) {
      if (!SnapshotName.wholeAmong(SnapshotName.allIn(segment)).isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private static boolean isEmpty(Journal journal, int segment) {
    if (journal.oldest(segment) > 0) {
      return false;
    }
    try (JournalTail records = journal.follow(segment, 0)) {
      return !records.hasNext();
    }
  }
}
