package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.ingest.split.DiscardedRecords;
import dev.loadline.processor.internal.ingest.split.Rereadable;
import dev.loadline.processor.internal.ingest.split.RestartableFetch;
import dev.loadline.processor.internal.storage.EntryNames;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.storage.StorageException;
import dev.loadline.processor.internal.watch.WatchedFetch;
import dev.loadline.processor.internal.watch.plan.Watchable;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.LookAhead;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files that a path pattern matches, read in one format. */
public final class FileSource implements Source, Watchable {

  private final Path baseFolder;
  private final PathPattern path;
  private final Requirements requirements;
  private final FileFormat format;
  private final ZipEntries entries;
  private final Map<String, ColumnType> placeholders = new LinkedHashMap<>();

  /** Fetches share it, so that no file goes to the archive between being found and being read. */
  private final ReadWriteLock moves = new ReentrantReadWriteLock();

  public FileSource(
      Path baseFolder,
      PathPattern path,
      Requirements requirements,
      FileFormat format,
      ZipEntries entries) {
    this.entries = entries;
    this.baseFolder = baseFolder;
    this.path = path;
    this.requirements = requirements;
    this.format = format;
    path.placeholders().forEach((name, own) -> placeholders.put(name, own.ownType()));
    requirements.all().forEach(this::addTypes);
    requirements.all().forEach(this::checkStorage);
  }

  @Override
  public Map<String, ColumnType> placeholders() {
    return Collections.unmodifiableMap(placeholders);
  }

  @Override
  public boolean readsFiles() {
    return true;
  }

  @Override
  public void fetch(Fetch fetch) {
    Optional<WatchedFetch> watchedFetch = WatchedFetch.of(fetch);
    moves.readLock().lock();
    try {
      fetch(fetch, watchedFetch.orElse(null));
    } finally {
      moves.readLock().unlock();
    }
  }

  private void fetch(Fetch fetch, @Nullable WatchedFetch watchedFetch) {
    Scope scope = fetch.operation().scope();
    boolean replaces = fetch.operation().operationType().unloads();
    TopicLocation site =
        new TopicLocation(
            baseFolder, watchedFetch == null ? Optional.empty() : watchedFetch.archive());
    if (replaces && watchedFetch != null && watchedFetch.hasArchived()) {
      site.checkArchive();
    }
    RequirementsCheck completeness = new RequirementsCheck(site, requirements, fetch::typeOf);
    TopicFiles topic =
        new TopicFiles(
            replaces ? site : site.leavingArchive(),
            new ScopedPattern(path, fetch::typeOf, scope),
            completeness.signals());
    topic.checkFolder();
    boolean named = !fetch.files().isEmpty();
    List<FoundFile> found = named ? topic.named(fetch.files()) : topic.matching();
    List<FoundFile> files =
        watchedFetch == null ? found : NewFileFilter.among(found, watchedFetch, replaces);
    if (watchedFetch != null && watchedFetch.mayFindNothing() && files.isEmpty()) {
      return;
    }
    if (!named && !fetch.optional()) {
      topic.checkCovered(files);
    }
    List<DeliveryManifest.Entry> promised = completeness.check(topic, files, named ? null : scope);
    if (!named && !requirements.all().isEmpty()) {
      checkNoneCameSince(found, topic);
    }
    Map<FoundFile, String> checksums = readAll(files, promised, fetch, site, watchedFetch);
    if (watchedFetch != null) {
      checksums.forEach((file, checksum) -> NewFileFilter.record(file, checksum, watchedFetch));
    }
  }

  @Override
  public boolean liesIn(Path folder) {
    return new RootFolder(baseFolder, path)
        .root()
        .startsWith(Storage.resolve(baseFolder.toAbsolutePath(), folder).normalize());
  }

  @Override
  public WatchedFolder watchedFolder(Function<String, ColumnType> types, Optional<Path> archive) {
    return new WatchedFolder(
        new TopicLocation(baseFolder, archive),
        new ScopedPattern(path, types, Scope.EMPTY),
        requirements,
        moves.writeLock());
  }

  /** The files that the path matches now, whatever its placeholders' values. */
  public List<Path> matches(Function<String, ColumnType> types) {
    TopicFiles topic =
        new TopicFiles(
            new TopicLocation(baseFolder),
            new ScopedPattern(path, types, Scope.EMPTY),
            signal -> false);
    return topic.matching().stream().map(FoundFile::path).toList();
  }

  /** The same files, read in another encoding. */
  public FileSource withEncoding(Charset encoding) {
    return new FileSource(baseFolder, path, requirements, format.withEncoding(encoding), entries);
  }

  /** A source that reads these files, wherever they lie, and requires nothing of them. */
  public Source sampling(List<Path> samples) {
    return fetch -> {
      ScopedPattern scoped = new ScopedPattern(path, fetch::typeOf, fetch.operation().scope());
      TopicLocation site = new TopicLocation(baseFolder);
      TopicFiles topic = new TopicFiles(site, scoped, signal -> false);
      readAll(
          samples.stream().distinct().map(topic::sample).toList(), List.of(), fetch, site, null);
    };
  }

  /** A file may have come after the search, and before the marker that vouches for it. */
  private static void checkNoneCameSince(List<FoundFile> files, TopicFiles topic) {
    Set<FoundFile> known = new HashSet<>(files);
    for (FoundFile file : topic.matching()) {
      if (!known.contains(file)) {
        throw FileErrors.changed(file.name());
      }
    }
  }

  /** Returns each file's checksum. */
  private Map<FoundFile, String> readAll(
      List<FoundFile> files,
      List<DeliveryManifest.Entry> promised,
      Fetch fetch,
      TopicLocation site,
      @Nullable WatchedFetch watchedFetch) {
    format.checkStandAlone(files);
    if (fetch instanceof RestartableFetch own && own.mayRestart()) {
      try {
        return readAll(files, promised, fetch, site, watchedFetch, true);
      } catch (WrongHeaderException e) {
        own.restart();
      }
    }
    return readAll(files, promised, fetch, site, watchedFetch, false);
  }

  private Map<FoundFile, String> readAll(
      List<FoundFile> files,
      List<DeliveryManifest.Entry> promised,
      Fetch fetch,
      TopicLocation site,
      @Nullable WatchedFetch watchedFetch,
      boolean mayGuessHeaders) {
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
        (listed, entries) -> {
          if (!loaded.contains(listed)) {
            inOrder.add(entries.getFirst().file());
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
    fetch.beforeCommit(() -> checkUnchanged(files, promised, site));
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
  private static void checkUnchanged(
      List<FoundFile> files, List<DeliveryManifest.Entry> promised, TopicLocation site) {
    site.checkUnchangedOrArchived(files);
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

  private void checkStorage(PathPattern required) {
    if (required.isUrl() && Storage.isLocal(baseFolder)) {
      throw new IllegalArgumentException(
          "The required %s is in S3, but the topic's files are not. Keep them in one place."
              .formatted(Names.quote(required.toString())));
    }
  }

  /** A format in a required pattern makes a date of a placeholder that has none in the path. */
  private void addTypes(PathPattern required) {
    required
        .placeholders()
        .forEach(
            (name, placeholder) -> {
              if (!placeholders.containsKey(name)) {
                throw new IllegalArgumentException(
                    "The required %s has {%s}, which is no placeholder of the topic's path.%s"
                        .formatted(
                            Names.quote(required.toString()),
                            name,
                            Names.hint(name, placeholders.keySet())));
              }
              placeholders.replace(name, ColumnType.STRING, placeholder.ownType());
            });
  }
}
