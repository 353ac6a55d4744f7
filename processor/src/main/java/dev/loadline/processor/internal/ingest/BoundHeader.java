package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Header;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One header, matched to all of a topic's channels.
 *
 * @param channels in the topic's order
 * @param used the fields that a channel takes
 * @param extraColumns the fields that no channel takes
 */
record BoundHeader(
    List<ChannelColumns> channels, FieldUses uses, BitSet used, List<String> extraColumns) {

  static BoundHeader of(
      FetchContext fetchContext, Topic topic, Header header, SourceParsers parsers) {
    List<ChannelColumns> channels = new ArrayList<>();
    FieldUses uses = new FieldUses();
    BitSet used = new BitSet();
    for (Channel channel : topic.channels()) {
      ChannelColumns columns = ChannelColumns.match(fetchContext, topic, channel, header, parsers);
      columns.markUsed(channel, used);
      uses.add(topic, channel, columns);
      channels.add(columns);
    }
    List<String> extraColumns =
        IntStream.range(0, header.fields().size())
            .filter(field -> !used.get(field))
            .mapToObj(field -> shownName(header.fields().get(field), field))
            .toList();
    return new BoundHeader(channels, uses, used, extraColumns);
  }

  private static String shownName(String name, int field) {
    return name.isBlank() ? "(column " + (field + 1) + ")" : Names.shortened(name);
  }

  void requireNoExtraColumns(SourceName source) {
    if (!extraColumns.isEmpty()) {
      String message =
          "No channel takes its columns %s. Nothing was loaded. Remove them, or set extraColumns: ignore."
              .formatted(Names.list(extraColumns));
      throw new LoadException(
          source.locate(
              LoadError.of(ErrorCode.BAD_HEADER, message).inCell(extraColumns.getFirst(), null)));
    }
  }
}
