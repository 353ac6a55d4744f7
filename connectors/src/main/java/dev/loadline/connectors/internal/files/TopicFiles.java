package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Chooses a topic's files for one scope. Lists are in name order. */
final class TopicFiles {

  private final TopicLocation location;
  private final RootFolder folder;
  private final ScopedPattern scoped;
  private final Predicate<Path> isSignal;

  /** Signals are markers and manifests, which are never data. */
  TopicFiles(TopicLocation location, ScopedPattern scoped, Predicate<Path> isSignal) {
    this.location = location;
    this.folder = new RootFolder(location.base(), scoped.pattern());
    this.scoped = scoped;
    this.isSignal = isSignal;
  }

  RootFolder folder() {
    return folder;
  }

  void checkFolder() {
    if (!folder.exists()) {
      throw new LoadException(
          ErrorCode.NO_FILES,
          "No file matches %s, since there is no folder %s. Create it, or see if it is mounted."
              .formatted(scoped, Names.quote(folder.root().toString())));
    }
  }

  List<FoundFile> matching() {
    return matching(scoped.scope());
  }

  List<FoundFile> matching(Scope scope) {
    return location.find(scoped.with(scope), isSignal);
  }

  /** The files that a command names. */
  List<FoundFile> named(List<String> names) {
    PathValues inScope = new PathValues(scoped);
    PathValues anywhere = new PathValues(scoped.with(Scope.EMPTY));
    return names.stream()
        .map(name -> RootFolder.resolve(folder.base(), name))
        .distinct()
        .map(path -> named(path, inScope, anywhere))
        .sorted(Comparator.comparing(FoundFile::name, Values::compare))
        .toList();
  }

  /**
   * A file from anywhere, under the name that the caller gave it. It has the values that the end of
   * its path gives, which outside the topic's folder yield to the scope.
   */
  FoundFile sample(Path given) {
    Path path = given.toAbsolutePath().normalize();
    String name = given.toString();
    FoundFile file =
        folder
            .file(path, Map.of())
            .orElseThrow(() -> FileErrors.of(ErrorCode.NO_FILES, name, "is not a file."));
    Map<String, Object> values;
    if (path.startsWith(folder.root())) {
      values =
          valuesOf(
              folder.namesOf(path),
              name,
              new PathValues(scoped),
              new PathValues(scoped.with(Scope.EMPTY)));
    } else {
      List<String> names = new ArrayList<>();
      path.forEach(part -> names.add(part.toString()));
      int start = Math.max(0, names.size() - scoped.pattern().names().size());
      // Any folder's name fits a string placeholder, so only a typed value is a sign of the layout.
      values =
          new PathValues(scoped)
              .ofFile(names.subList(start, names.size()), name)
              .filter(
                  found ->
                      start == names.size() - 1
                          || found.values().stream().anyMatch(value -> !(value instanceof String)))
              .orElse(Map.of());
    }
    return new FoundFile(path, name, values, file.stamp(), path);
  }

  /** Fails unless there is a file for each combination of the values that the scope lists. */
  void checkCovered(List<FoundFile> files) {
    checkCovered(files, scoped.scope(), List.copyOf(scoped.pattern().placeholders().keySet()));
  }

  private void checkCovered(List<FoundFile> files, Scope scope, List<String> placeholders) {
    if (files.isEmpty()) {
      throw new LoadException(
          ErrorCode.NO_FILES,
          "No file matches %s. Check the scope, or make the topic optional if it may have none."
              .formatted(scoped.with(scope)));
    }
    if (placeholders.isEmpty()) {
      return;
    }
    String name = placeholders.getFirst();
    List<String> rest = placeholders.subList(1, placeholders.size());
    if (!(scope.selections().get(name) instanceof Scope.AnyOf(List<Object> values))) {
      checkCovered(files, scope, rest);
      return;
    }
    for (Object value : values) {
      List<FoundFile> own =
          files.stream().filter(f -> Values.compare(f.values().get(name), value) == 0).toList();
      checkCovered(own, scope.with(name, new Scope.AnyOf(List.of(value))), rest);
    }
  }

  private FoundFile named(Path path, PathValues inScope, PathValues anywhere) {
    folder.checkInside(path, ErrorCode.BAD_SCOPE);
    String name = folder.nameOf(path);
    FoundFile file =
        folder
            .file(path, Map.of())
            .orElseThrow(
                () ->
                    FileErrors.of(
                        ErrorCode.NO_FILES,
                        name,
                        "is not a file. Name files relative to %s."
                            .formatted(Names.quote(folder.base().toString()))));
    if (isSignal.test(path)) {
      throw FileErrors.of(
          ErrorCode.BAD_SCOPE, name, "is the topic's marker or manifest, and holds no rows.");
    }
    Map<String, Object> values = valuesOf(folder.namesOf(path), name, inScope, anywhere);
    return new FoundFile(path, name, completed(values, name), file.stamp(), path);
  }

  private static Map<String, Object> valuesOf(
      List<String> names, String file, PathValues inScope, PathValues anywhere) {
    return inScope
        .ofFile(names, file)
        .or(() -> anywhere.ofFile(names, file))
        .orElseGet(() -> anywhere.ofFolders(names.subList(0, names.size() - 1)));
  }

  /** The path's values, which must lie in the scope, and the scope's for those that it lacks. */
  private Map<String, Object> completed(Map<String, Object> fromPath, String file) {
    String outside = PathValues.outside(scoped.scope(), fromPath).orElse(null);
    if (outside != null) {
      throw FileErrors.of(
          ErrorCode.OUT_OF_SCOPE,
          file,
          "has %s as its %s, but the scope is %s. Correct the one or the other."
              .formatted(Names.quote(Values.text(fromPath.get(outside))), outside, scoped.scope()));
    }
    Map<String, Object> values = new LinkedHashMap<>(fromPath);
    List<String> unknown = new ArrayList<>(scoped.pattern().placeholders().keySet());
    unknown.removeAll(fromPath.keySet());
    for (String name : unknown) {
      Object value = scoped.scope().value(name).orElse(null);
      if (value == null) {
        throw FileErrors.of(
            ErrorCode.BAD_SCOPE,
            file,
            "does not fit %s, so its %s is unknown. Give one value for that in the scope."
                .formatted(Names.quote(scoped.pattern().toString()), name));
      }
      values.put(name, value);
    }
    return values;
  }
}
