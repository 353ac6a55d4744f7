package dev.loadline.processor.internal.history.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.port.StreamIdentity;
import dev.loadline.processor.internal.storage.DurableFiles;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.store.internal.PrivateFiles;
import dev.loadline.store.internal.rocks.Snapshot;
import dev.loadline.store.internal.rocks.StoreExport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One segment's snapshots, in {@code [dataset]-[journal's id]/segment-N/}, under {@link
 * SnapshotName}s. A node that has lost the segment and not yet noticed can do no harm here: what it
 * writes is a true if old state, and what it removes had newer snapshots after it.
 */
public final class SnapshotRepository {

  /** A folder that is named as a snapshot, and cannot serve as one. */
  public record Unusable(Path folder, long offset, boolean isDamaged, String reason) {}

  /** What is in the repository, oldest first. */
  public record Contents(List<StoredSnapshot> snapshots, List<Unusable> unusable) {

    public static final Contents NONE = new Contents(List.of(), List.of());
  }

  /** A snapshot, and how many of its bytes had to be written just now. */
  public record Taken(StoredSnapshot snapshot, long writtenBytes) {}

  private static final String UNCONFIRMED = "unconfirmed";

  private final Path folder;
  private final StreamIdentity journal;
  private final int segment;
  private final SnapshotLayout layout;

  public SnapshotRepository(Path root, String dataset, StreamIdentity journal, int segment) {
    this.journal = journal;
    this.segment = segment;
    folder =
        root.resolve(URLEncoder.encode(dataset + "-" + journal.streamId(), UTF_8))
            .resolve("segment-" + segment);
    layout = SnapshotLayout.of(folder);
  }

  /**
   * Makes the dataset's snapshots private, those of its earlier journals too. The root stays as it
   * is, since other users' datasets may share it.
   */
  public static void restrictAll(Path root, String dataset) throws IOException {
    String ofAnyJournal = Pattern.quote(dataset) + "-[\\w-]{22}";
    for (Path entry : Storage.isLocal(root) ? DurableFiles.list(root) : List.<Path>of()) {
      if (String.valueOf(entry.getFileName()).matches(ofAnyJournal)) {
        PrivateFiles.restrict(entry);
      }
    }
  }

  public Path folder() {
    return folder;
  }

  /** Reads only the manifests. */
  public Contents contents() {
    List<StoredSnapshot> snapshots = new ArrayList<>();
    List<Unusable> unusable = new ArrayList<>();
    for (SnapshotName name : names()) {
      Path path = name.in(folder);
      try {
        SnapshotManifest manifest = SnapshotManifest.of(path);
        if (!manifest.journal().equals(journal) || manifest.segment() != segment) {
          String whose =
              "is of segment %s of the journal %s, not of segment %s of %s."
                  .formatted(manifest.segment(), manifest.journal(), segment, journal);
          unusable.add(unusable(name, false, whose));
        } else if (manifest.place().offset() != name.offset()) {
          unusable.add(unusable(name, false, "has been renamed."));
        } else {
          snapshots.add(new StoredSnapshot(path, manifest));
        }
      } catch (SnapshotManifest.NewerFormatException e) {
        unusable.add(unusable(name, false, String.valueOf(e.getMessage())));
      } catch (IllegalArgumentException e) {
        unusable.add(unusable(name, true, "is damaged: " + e.getMessage() + "."));
      } catch (NoSuchFileException e) {
        if (isStillThere(path)) {
          unusable.add(unusable(name, true, "is damaged: its manifest is missing."));
        }
      } catch (StorageException e) {
        throw fault("read the snapshots in", e);
      } catch (IOException e) {
        unusable.add(unusable(name, false, "cannot be read: " + e + "."));
      }
    }
    return new Contents(List.copyOf(snapshots), List.copyOf(unusable));
  }

  /** Writes a snapshot of the store, unless there is a sound one of the same place. */
  public Taken take(Snapshot store, FoldPosition folded, Instant now) {
    long offset = folded.place().offset();
    Optional<StoredSnapshot> same = soundAt(offset, contents().snapshots().reversed());
    if (same.isPresent()) {
      return new Taken(same.get(), 0);
    }
    SnapshotName name = SnapshotName.next(offset, names());
    try (SnapshotLayout.Draft draft = layout.begin(name, () -> contents().snapshots().reversed());
        SnapshotPieceWriter pieces = new SnapshotPieceWriter(folder, draft)) {
      StoreExport.write(store, pieces);
      SnapshotManifest manifest =
          new SnapshotManifest(
              journal,
              segment,
              folded.place(),
              folded.commands().streamId(),
              folded.token(),
              now,
              pieces.finish());
      draft.publish(manifest);
      return new Taken(new StoredSnapshot(name.in(folder), manifest), pieces.writtenBytes());
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e instanceof IOException ? e : Objects.requireNonNull(e.getCause());
      return soundAt(offset, contents().snapshots())
          .map(anotherNodes -> new Taken(anotherNodes, 0))
          .orElseThrow(() -> fault("write a snapshot to", cause));
    }
  }

  /** Leaves a file that says, until an operator removes it, that this may be the wrong folder. */
  public void markUnconfirmed() {
    try {
      layout.prepare();
      Storage.of(folder).put(folder.resolve(UNCONFIRMED), new byte[0]);
    } catch (IOException e) {
      throw fault("write a snapshot to", e);
    }
  }

  public Optional<Path> unconfirmedMark() {
    Path mark = folder.resolve(UNCONFIRMED);
    try {
      return Storage.exists(mark) ? Optional.of(mark) : Optional.empty();
    } catch (IOException e) {
      throw fault("list the snapshots in", e);
    }
  }

  /** The snapshot goes at once. If this is cut short, the next {@link #take} ends the job. */
  public void remove(Path snapshot) {
    SnapshotName name = SnapshotName.parse(snapshot).orElseThrow();
    try {
      layout.remove(name);
    } catch (IOException e) {
      throw fault("remove an old snapshot from", e);
    }
  }

  private boolean isStillThere(Path snapshot) {
    try {
      return Storage.isLocal(snapshot) ? Files.exists(snapshot) : Storage.hasEntries(snapshot);
    } catch (IOException e) {
      throw fault("list the snapshots in", e);
    }
  }

  private static Optional<StoredSnapshot> soundAt(long offset, List<StoredSnapshot> snapshots) {
    return snapshots.stream()
        .filter(snapshot -> snapshot.place().offset() == offset && snapshot.damage().isEmpty())
        .findFirst();
  }

  private List<SnapshotName> names() {
    try {
      return SnapshotName.wholeAmong(SnapshotName.allIn(folder));
    } catch (IOException e) {
      throw fault("list the snapshots in", e);
    }
  }

  private Unusable unusable(SnapshotName name, boolean damaged, String why) {
    Path path = name.in(folder);
    return new Unusable(path, name.offset(), damaged, "The snapshot " + path + " " + why);
  }

  private SnapshotException fault(String doing, Throwable cause) {
    return new SnapshotException(
        "Could not %s %s: %s.%s"
            .formatted(
                doing,
                folder,
                cause,
                Storage.isLocal(folder)
                    ? " Check that the folder is mounted, writable and has room."
                    : ""),
        cause);
  }
}
