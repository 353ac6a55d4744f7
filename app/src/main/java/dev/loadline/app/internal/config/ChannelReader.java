package dev.loadline.app.internal.config;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.store.internal.value.Names;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads channels: those written out in a topic, and the named ones that topics share. */
final class ChannelReader {

  private final Map<String, Setting> named = new LinkedHashMap<>();
  private final Map<String, Channel> shared = new LinkedHashMap<>();
  private final Set<String> used = new HashSet<>();

  /** Reads one entry of the top-level {@code channels}. */
  void readNamed(Setting setting) {
    named.put(setting.key(), setting);
    shared.put(setting.key(), read(setting));
  }

  /** Where an item of a topic's {@code channels} is written out: there, or under its name. */
  Setting definition(Setting item) {
    if (!item.isText()) {
      return item;
    }
    String name = item.text();
    Setting definition = named.get(name);
    if (definition == null) {
      throw item.mistake(
          "There is no channel %s under the top-level key channels.%s"
              .formatted(Names.quote(name), Names.hint(name, named.keySet())));
    }
    used.add(name);
    return definition;
  }

  /** The channel that an item of a topic's {@code channels} stands for. */
  Channel channel(Setting item) {
    Channel known = item.isText() ? shared.get(item.text()) : null;
    return known != null ? known : read(definition(item));
  }

  List<Setting> unused() {
    return named.values().stream().filter(channel -> !used.contains(channel.key())).toList();
  }

  private static Channel read(Setting setting) {
    Section section = setting.section("table", "rename", "unload");
    Channel.Builder channel = Channel.into(section.required("table").text());
    section.ifPresent("rename", renames -> rename(renames, channel));
    section.ifPresent("unload", unload -> channel.unload(rows(unload)));
    return channel.build();
  }

  private static void rename(Setting renames, Channel.Builder channel) {
    Set<String> seen = new HashSet<>();
    for (Setting rename : renames.entries()) {
      if (!seen.add(Names.fold(rename.key()))) {
        rename.report(
            "The source column %s is renamed twice, since letter case and outer spaces do not count."
                .formatted(Names.quote(rename.key())));
      }
      rename.attempt(column -> channel.rename(column.key(), column.text()));
    }
  }

  private static Unload rows(Setting unload) {
    return Unload.Rows.valueOf(unload.oneOf("scope", "all", "none").toUpperCase(Locale.ROOT));
  }
}
