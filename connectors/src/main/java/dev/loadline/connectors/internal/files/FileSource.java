package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.internal.watch.WatchedFetch;
import dev.loadline.processor.internal.watch.plan.Watchable;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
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
    TopicLocation location =
        new TopicLocation(
            baseFolder, watchedFetch == null ? Optional.empty() : watchedFetch.archive());
    if (replaces && watchedFetch != null && watchedFetch.hasArchived()) {
      location.checkArchive();
    }
    RequirementsCheck completeness = new RequirementsCheck(location, requirements, fetch::typeOf);
    TopicFiles topic =
        new TopicFiles(
            replaces ? location : location.leavingArchive(),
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
    Map<FoundFile, String> checksums =
        new FileFetch(format, entries, requirements, fetch, location, watchedFetch)
            .readAll(files, promised);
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
      TopicLocation location = new TopicLocation(baseFolder);
      TopicFiles topic = new TopicFiles(location, scoped, signal -> false);
      new FileFetch(format, entries, requirements, fetch, location, null)
          .readAll(samples.stream().distinct().map(topic::sample).toList(), List.of());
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
