package dev.loadline.app.internal.config;

import dev.loadline.store.internal.value.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** A setting with fixed keys. A mistake under one key does not keep the others from being read. */
final class Section {

  private final Setting whole;

  Section(Setting whole, List<String> keys) {
    this.whole = whole;
    for (Setting entry : whole.entries()) {
      if (!keys.contains(entry.key())) {
        entry.report(
            "Unknown key " + Names.quote(entry.key()) + "." + Names.hint(entry.key(), keys));
      }
    }
  }

  boolean has(String key) {
    return whole.find(key).isPresent();
  }

  /** Attempts the reader if the key is there. */
  void ifPresent(String key, Consumer<Setting> reader) {
    whole.find(key).ifPresent(setting -> setting.attempt(reader));
  }

  /** Runs the action if the key is there and says {@code true}. */
  void ifTrue(String key, Runnable action) {
    if (optional(key, Setting::flag).orElse(false)) {
      action.run();
    }
  }

  /** What the reader makes of the key; empty if the key is absent, or a mistake was reported. */
  <T> Optional<T> optional(String key, Function<Setting, T> reader) {
    return whole.find(key).flatMap(setting -> setting.read(reader));
  }

  Setting required(String key) {
    return whole
        .find(key)
        .orElseThrow(() -> whole.mistake(whole.key() + " needs the key " + Names.quote(key) + "."));
  }

  /** The one of these keys that is there. */
  Setting exactlyOneOf(List<String> keys) {
    List<Setting> given = whole.entries().stream().filter(e -> keys.contains(e.key())).toList();
    if (given.isEmpty()) {
      throw whole.mistake(
          whole.key() + " needs one of the keys " + Setting.alternatives(keys) + ".");
    }
    if (given.size() > 1) {
      throw given
          .get(1)
          .mistake(
              "%s has both %s and %s. Keep one."
                  .formatted(whole.key(), given.get(0).key(), given.get(1).key()));
    }
    return given.getFirst();
  }
}
