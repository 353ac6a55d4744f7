package dev.loadline.app.internal.config;

import dev.loadline.processor.command.Expect;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.json.Percent;
import dev.loadline.processor.source.Source;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one entry of {@code topics}. */
final class TopicReader {

  private static final List<String> SOURCES =
      List.of("csv", "jsonl", "parquet", "xlsx", "jdbc", "kafka", "inline");
  private static final List<String> OPTIONS =
      List.of(
          "table",
          "channels",
          "require",
          "expect",
          "due",
          "optional",
          "after",
          "optionalColumns",
          "fileColumn",
          "rowColumn",
          "maxRejects",
          "duplicates",
          "extraColumns");

  private final DatasetDraft draft;
  private final ChannelReader channels;
  private final DatasetPaths paths;
  private final Plugins plugins;

  TopicReader(DatasetDraft draft, ChannelReader channels, DatasetPaths paths, Plugins plugins) {
    this.draft = draft;
    this.channels = channels;
    this.paths = paths;
    this.plugins = plugins;
  }

  void read(Setting setting) {
    String name = setting.key();
    Section section =
        new Section(setting, Stream.concat(SOURCES.stream(), OPTIONS.stream()).toList());
    // A faulty source has been reported. Its stand-in lets the rest of the topic be checked.
    Source source =
        setting
            .read(whole -> source(section.exactlyOneOf(SOURCES), section))
            .orElse(Source.inline());
    Topic.Builder topic = Topic.named(name, source);
    setting.attempt(whole -> feed(whole, section, source, topic));
    options(section, topic);
    section.ifPresent(
        "after",
        after -> after.texts().forEach(t -> draft.builder().orderTopicAfterTopic(name, t)));
    draft.builder().addTopic(topic.build());
  }

  private Source source(Setting source, Section topic) {
    Path folder = paths.baseOf(source);
    return switch (source.key()) {
      case "jdbc" -> JdbcReader.read(source, topic, plugins);
      case "kafka" -> KafkaSourceReader.read(source, topic);
      case "inline" -> inline(source, topic);
      default -> FileSources.read(source, topic, folder);
    };
  }

  private static Source inline(Setting inline, Section topic) {
    topic.ifPresent("require", r -> r.report("require names files, and an inline topic has none."));
    if (inline.isText() || !inline.entries().isEmpty()) {
      throw inline.mistake("inline takes no settings. Write inline: {}");
    }
    return Source.inline();
  }

  private void feed(Setting whole, Section section, Source source, Topic.Builder topic) {
    Setting target = section.exactlyOneOf(List.of("table", "channels"));
    if (target.key().equals("table")) {
      draft.defined(whole, "topics", whole.key(), "channels", "0");
      topic.into(target.text());
      return;
    }
    Map<Setting, Channel> items = new LinkedHashMap<>();
    for (Setting item : target.items()) {
      item.read(channels::plainChannel).ifPresent(plain -> items.put(item, plain));
    }
    Map<String, ColumnType> scopeKeys = scopeKeys(source, items.values());
    int index = 0;
    for (Map.Entry<Setting, Channel> entry : items.entrySet()) {
      Setting item = entry.getKey();
      topic.channel(
          tableOf(entry.getValue())
              .flatMap(table -> channels.withExpressions(item, table, scopeKeys))
              .orElse(entry.getValue()));
      draft.defined(
          channels.definition(item), "topics", whole.key(), "channels", String.valueOf(index++));
    }
  }

  /** The topic's placeholders and its tables' columns. A column's type comes first. */
  private Map<String, ColumnType> scopeKeys(Source source, Collection<Channel> feeding) {
    Map<String, ColumnType> keys = new HashMap<>(source.placeholders());
    feeding.stream()
        .flatMap(channel -> tableOf(channel).stream())
        .flatMap(table -> table.columns().stream())
        .forEach(column -> keys.put(column.name(), column.type()));
    return keys;
  }

  /** Empty for an unknown table, which the check of the whole dataset reports. */
  private Optional<Table> tableOf(Channel channel) {
    return draft.builder().tables().stream()
        .filter(table -> table.name().equals(channel.table()))
        .findFirst();
  }

  private void options(Section section, Topic.Builder topic) {
    section.ifTrue("optional", topic::optional);
    section.ifPresent("optionalColumns", columns -> topic.optionalColumns(columns.names()));
    section.ifPresent("fileColumn", column -> topic.fileColumn(column.text()));
    section.ifPresent("rowColumn", column -> topic.rowColumn(column.text()));
    section.ifPresent("maxRejects", most -> topic.maxRejects(most.whole()));
    section.ifPresent("due", due -> topic.due(new DueReader(paths.local()).read(due)));
    section.ifPresent("expect", expect -> topic.expect(expect(expect)));
    section
        .optional("duplicates", duplicates -> duplicates.oneOf("fail", "last"))
        .filter("last"::equals)
        .ifPresent(last -> topic.keepLastDuplicate());
    section
        .optional("extraColumns", extra -> extra.oneOf("ignore", "fail"))
        .filter("fail"::equals)
        .ifPresent(fail -> topic.refuseExtraColumns());
  }

  private static Expect expect(Setting setting) {
    Section section = setting.section("minRows", "maxShrink");
    return new Expect(
        section.optional("minRows", rows -> rows.whole(0, Long.MAX_VALUE)).orElse(null),
        section.optional("maxShrink", share -> share.as(Percent::parse)).orElse(null));
  }
}
