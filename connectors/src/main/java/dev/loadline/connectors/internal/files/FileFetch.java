package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.ingest.split.DiscardedRecords;
import dev.loadline.processor.internal.ingest.split.Rereadable;
import dev.loadline.processor.internal.ingest.split.RestartableFetch;
import dev.loadline.processor.internal.storage.EntryNames;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.processor.internal.watch.WatchedFetch;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.LookAhead;
import dev.loadline.processor.source.Records;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the files that a {@link FileSource} has chosen into one fetch, and holds them to what their
 * manifests promise.
 *
 * @param watchedFetch null unless a watch has the topic
 */
record FileFetch(
    FileFormat format,
    ZipEntries entries,
    Requirements requirements,
    Fetch fetch,
    TopicLocation location,
    @Nullable WatchedFetch watchedFetch) {

  /** Returns each file's checksum. */
  Map<FoundFile, String> readAll(List<FoundFile> files, List<DeliveryManifest.Entry> promised) {
    format.checkStandAlone(files);
    if (fetch instanceof RestartableFetch own && own.mayRestart()) {
      try {
        return readAll(files, promised, true);
      } catch (WrongHeaderException e) {
        own.restart();
      }
    }
    return readAll(files, promised, false);
  }

  private Map<FoundFile, String> readAll(
      List<FoundFile> files, List<DeliveryManifest.Entry> promised, boolean mayGuessHeaders) {
    Map<Path, List<DeliveryManifest.Entry>> uncounted =
        promised.stream()
            .collect(
                Collectors.groupingBy(
                    entry -> entry.file().path(), LinkedHashMap::new, Collectors.toList()));
    Map<Path, FoundFile> all = new HashMap<>();
    promised.forEach(entry -> all.put(entry.file().path(), entry.file()));
    files.forEach(file -> all.put(file.path(), file));
    ByteCount count = new ByteCount(fetch, all.values());
    Map<FoundFile, String> checksums = new HashMap<>();
    List<FoundFile> inOrder = new ArrayList<>(files);
    Set<Path> loaded = files.stream().map(FoundFile::path).collect(Collectors.toSet());
    uncounted.forEach(
        (listed, ofFile) -> {
          if (!loaded.contains(listed)) {
            inOrder.add(ofFile.getFirst().file());
          }
        });
    try (Prefetch ahead = new Prefetch(inOrder)) {
      for (FoundFile file : files) {
        String checksum =
            read(
                new DiskInput(file, ahead, count, fetch, mayGuessHeaders),
                uncounted.getOrDefault(file.path(), List.of()),
                (name, header) -> {
                  if (watchedFetch != null && requirements.signals().isEmpty()) {
                    CutKeyCheck.run(file, header, watchedFetch);
                  }
                  return fetch.open(rereadable(header, file).inFile(name, file.values()));
                });
        checksums.put(file, checksum);
      }
      for (FoundFile file : inOrder.subList(files.size(), inOrder.size())) {
        read(
            new DiskInput(file, ahead, count, fetch, false),
            uncounted.getOrDefault(file.path(), List.of()),
            (name, header) -> new DiscardedRecords());
      }
    }
    fetch.beforeCommit(() -> checkUnchanged(files, promised));
    return checksums;
  }

  private static Header rereadable(Header header, FoundFile file) {
    LookAhead again = header.lookAhead();
    return again == null
        ? header
        : header.withLookAhead(
            (Rereadable)
                records -> {
                  again.readInto(records);
                  file.checkUnchanged();
                });
  }

  /** The files must all have stood still together, or they may be of two deliveries. */
  private void checkUnchanged(List<FoundFile> files, List<DeliveryManifest.Entry> promised) {
    location.checkUnchangedOrArchived(files);
    promised.stream()
        .map(DeliveryManifest.Entry::manifest)
        .distinct()
        .forEach(FoundFile::checkUnchanged);
  }

  /** {@code open} gets the name of the file, or of one inside it. Returns the file's checksum. */
  private String read(
      DiskInput input,
      List<DeliveryManifest.Entry> promised,
      BiFunction<String, Header, Records> open) {
    FoundFile file = input.file();
    FileFormat.Content content;
    String checksum;
    try (input) {
      content =
          format.isText() && EntryNames.isArchive(file.name())
              ? readArchive(input, open)
              : read(input, input, file.name(), open);
      checksum = input.checksum();
    } catch (IOException e) {
      throw unreadable(input, file.name(), e);
    }
    // An object was read at one version, and is looked at again before the commit.
    if (file.isLocal()) {
      file.checkUnchanged();
    }
    promised.forEach(entry -> entry.checkContent(content.count()));
    if (file.isArchived()) {
      content.records().note("It was read from the archive.");
    }
    content.records().end(checksum);
    input.finish();
    return checksum;
  }

  /** Gives the last entry's records, which are still open, and the count of all. */
  private FileFormat.Content readArchive(DiskInput input, BiFunction<String, Header, Records> open)
      throws IOException {
    try (ZipArchive zip = ZipArchive.open(input.path())) {
      List<String> names = entries.in(zip);
      double total = 1.0 + names.stream().mapToLong(zip::sizeOf).sum();
      DoubleAdder unpacked = new DoubleAdder();
      FileFormat.Content all = new FileFormat.Content(new DiscardedRecords(), 0);
      for (String name : names) {
        all.records().end(input.checksumAhead());
        FileInput entry =
            input.entry(
                zip,
                name,
                bytes -> {
                  unpacked.add(bytes);
                  input.progress(unpacked.sum() / total);
                });
        FileFormat.Content own = read(input, entry, EntryNames.of(input.file().name(), name), open);
        all = new FileFormat.Content(own.records(), all.count() + own.count());
      }
      return all;
    }
  }

  private FileFormat.Content read(
      DiskInput stored, FileInput input, String name, BiFunction<String, Header, Records> open) {
    FoundFile file = stored.file();
    try {
      return format.read(input, header -> open.apply(name, header));
    } catch (WrongHeaderException e) {
      file.checkUnchanged();
      throw input.mayGuessHeader() ? e : FileErrors.changed(file.name());
    } catch (MalformedFileException e) {
      file.checkUnchanged();
      throw e.inFile(name);
    } catch (IOException e) {
      throw unreadable(stored, name, e);
    }
  }

  private static LoadException unreadable(DiskInput input, String name, IOException thrown) {
    IOException cause = input.failure().orElse(thrown);
    if (!(cause instanceof StorageException)) {
      input.file().checkUnchanged();
    }
    return FileErrors.unreadable(name, cause);
  }
}
