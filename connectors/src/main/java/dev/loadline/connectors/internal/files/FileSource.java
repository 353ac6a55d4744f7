package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.Scope;
import dev.loadline.processor.source.Fetch;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The files that a path pattern matches, read in one format. */
public final class FileSource implements Source {

  private final Path baseFolder;
  private final PathPattern path;
  private final Requirements requirements;
  private final FileFormat format;
  private final Map<String, ColumnType> placeholders = new LinkedHashMap<>();

  public FileSource(
      Path baseFolder, PathPattern path, Requirements requirements, FileFormat format) {
    this.baseFolder = baseFolder;
    this.path = path;
    this.requirements = requirements;
    this.format = format;
    path.placeholders().forEach((name, own) -> placeholders.put(name, own.ownType()));
    requirements.all().forEach(this::addTypes);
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
    Scope scope = fetch.operation().scope();
    Completeness completeness = new Completeness(baseFolder, requirements, fetch::typeOf);
    TopicFiles topic =
        new TopicFiles(
            baseFolder, new ScopedPattern(path, fetch::typeOf, scope), completeness.signals());
    topic.checkFolder();
    boolean named = !fetch.files().isEmpty();
    List<FoundFile> files = named ? topic.named(fetch.files()) : topic.matching();
    if (!named && !fetch.optional()) {
      topic.checkCovered(files);
    }
    List<Manifest.Entry> promised = completeness.check(topic, files, named ? null : scope);
    if (!named && !requirements.all().isEmpty()) {
      checkNoneCameSince(files, topic);
    }
    readAll(files, promised, fetch);
  }

  /** The files that the path matches now, whatever its placeholders' values. */
  public List<Path> matches(Function<String, ColumnType> types) {
    TopicFiles topic =
        new TopicFiles(baseFolder, new ScopedPattern(path, types, Scope.EMPTY), signal -> false);
    return topic.matching().stream().map(FoundFile::path).toList();
  }

  /** A source that reads these files, wherever they lie, and requires nothing of them. */
  public Source sampling(List<Path> samples) {
    return fetch -> {
      ScopedPattern scoped = new ScopedPattern(path, fetch::typeOf, fetch.operation().scope());
      TopicFiles topic = new TopicFiles(baseFolder, scoped, signal -> false);
      readAll(samples.stream().distinct().map(topic::sample).toList(), List.of(), fetch);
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

  private void readAll(List<FoundFile> files, List<Manifest.Entry> promised, Fetch fetch) {
    Map<Path, List<Manifest.Entry>> uncounted =
        promised.stream()
            .collect(
                Collectors.groupingBy(
                    entry -> entry.file().path(), LinkedHashMap::new, Collectors.toList()));
    Map<Path, FoundFile> all = new HashMap<>();
    promised.forEach(entry -> all.put(entry.file().path(), entry.file()));
    files.forEach(file -> all.put(file.path(), file));
    ByteCount count = new ByteCount(fetch, all.values());
    for (FoundFile file : files) {
      read(
          new DiskInput(file, count, fetch),
          uncounted.getOrDefault(file.path(), List.of()),
          header -> fetch.open(header.inFile(file.name(), file.values())));
      uncounted.remove(file.path());
    }
    for (List<Manifest.Entry> entries : uncounted.values()) {
      read(
          new DiskInput(entries.getFirst().file(), count, fetch),
          entries,
          header -> new DiscardedRecords());
    }
    fetch.beforeCommit(() -> checkUnchanged(files, promised));
  }

  /** The files must all have stood still together, or they may be of two deliveries. */
  private static void checkUnchanged(List<FoundFile> files, List<Manifest.Entry> promised) {
    files.forEach(FoundFile::checkUnchanged);
    promised.stream().map(Manifest.Entry::manifest).distinct().forEach(FoundFile::checkUnchanged);
  }

  private void read(
      DiskInput input, List<Manifest.Entry> promised, Function<Header, Records> open) {
    FoundFile file = input.file();
    FileFormat.Content content;
    String checksum;
    try {
      content = format.read(input, open);
      checksum = input.checksum();
    } catch (MalformedFileException e) {
      file.checkUnchanged();
      throw e.inFile(file.name());
    } catch (IOException e) {
      file.checkUnchanged();
      throw FileErrors.unreadable(file.name(), e);
    }
    file.checkUnchanged();
    promised.forEach(entry -> entry.checkCount(content.count()));
    content.records().end(checksum);
    input.finish();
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
