package dev.loadline.connectors.internal.files;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.store.ColumnType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks a topic's requirements, for each scope that its files have. */
final class RequirementsCheck {

  private static final int MOST_ERRORS = 20;

  private final TopicLocation location;
  private final Requirements requirements;
  private final Function<String, ColumnType> types;

  RequirementsCheck(
      TopicLocation location, Requirements requirements, Function<String, ColumnType> types) {
    this.location = location;
    this.requirements = requirements;
    this.types = types;
  }

  /** Tells whether a path is a marker or a manifest, of whatever scope. */
  Predicate<Path> signals() {
    Predicate<Path> any = path -> false;
    for (PathPattern pattern : requirements.signals()) {
      RootFolder folder = new RootFolder(location.base(), pattern);
      ScopedPattern open = new ScopedPattern(pattern, types, Scope.EMPTY);
      Function<Path, String> below = path -> String.join("/", folder.namesOf(path));
      any =
          any.or(
              path ->
                  path.startsWith(folder.root())
                      && !open.splits(below.apply(path), pattern.names().size()).isEmpty());
    }
    return any;
  }

  /**
   * Fails with what is missing.
   *
   * @param searched the scope whose manifests count even where none of their files has come; null
   *     if the command names its files
   * @return what the manifests promise, for the caller to count
   */
  List<DeliveryManifest.Entry> check(
      TopicFiles topic, List<FoundFile> files, @Nullable Scope searched) {
    List<LoadError> errors = new ArrayList<>();
    for (PathPattern marker : requirements.markers()) {
      scopes(marker, files).forEach(scope -> find("The marker", marker, scope, errors));
    }
    for (PathPattern file : requirements.files()) {
      scopes(file, files).forEach(scope -> find("The required file", file, scope, errors));
    }
    List<DeliveryManifest.Entry> entries = new ArrayList<>();
    for (PathPattern pattern : requirements.manifests()) {
      Set<Scope> scopes = scopes(pattern, files);
      if (searched != null) {
        scopes.addAll(scopes(pattern, find(new ScopedPattern(pattern, types, searched))));
      }
      for (Scope scope : scopes) {
        for (FoundFile manifest : find("The manifest", pattern, scope, errors)) {
          entries.addAll(
              new DeliveryManifest(manifest, location)
                  .compare(topic.folder(), topic.matching(scope), errors));
        }
      }
      if (errors.isEmpty()) {
        errors.addAll(unlisted(files, entries));
      }
    }
    if (!errors.isEmpty()) {
      throw new LoadException(errors.stream().limit(MOST_ERRORS).toList());
    }
    return entries;
  }

  /** A file that a command names need not match the topic's path, but it too must be listed. */
  private static List<LoadError> unlisted(
      List<FoundFile> files, List<DeliveryManifest.Entry> entries) {
    Set<Path> listed = entries.stream().map(e -> e.file().path()).collect(Collectors.toSet());
    return files.stream()
        .filter(file -> !listed.contains(file.path()))
        .map(file -> DeliveryManifest.unlisted(file, "the manifest"))
        .toList();
  }

  private List<FoundFile> find(
      String what, PathPattern pattern, Scope scope, List<LoadError> errors) {
    ScopedPattern scoped = new ScopedPattern(pattern, types, scope);
    List<FoundFile> found = find(scoped);
    if (found.isEmpty()) {
      errors.add(
          LoadError.of(
              ErrorCode.INCOMPLETE,
              what + " " + scoped + " is missing." + FileErrors.ONCE_IT_IS_THERE));
    }
    return found;
  }

  private List<FoundFile> find(ScopedPattern scoped) {
    return location.find(scoped, path -> false);
  }

  /** The files' distinct values for the pattern's placeholders. */
  private static Set<Scope> scopes(PathPattern pattern, List<FoundFile> files) {
    Set<Scope> scopes = new LinkedHashSet<>();
    for (FoundFile file : files) {
      Scope scope = Scope.EMPTY;
      for (Map.Entry<String, Object> value : file.values().entrySet()) {
        if (value.getValue() != null && pattern.placeholders().containsKey(value.getKey())) {
          scope = scope.with(value.getKey(), new Scope.AnyOf(List.of(value.getValue())));
        }
      }
      scopes.add(scope);
    }
    return scopes;
  }
}
