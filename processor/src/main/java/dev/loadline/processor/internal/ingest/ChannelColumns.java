package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.store.Column;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One header, matched by name to the table of one channel.
 *
 * @param readers one for each of the table's columns, by id
 * @param optional those that a record may say nothing of
 */
record ChannelColumns(
    TableLayout table,
    FieldNames fields,
    List<ColumnReader> readers,
    List<OptionalColumn> optional,
    ScopeBounds bounds) {

  /** Throws a {@link LoadException} if the source lacks a column that nothing else gives. */
  static ChannelColumns match(
      FetchContext fetchContext,
      Topic topic,
      Channel channel,
      Header header,
      SourceParsers parsers) {
    SourceName source = new SourceName(topic, header.file());
    TableLayout table = fetchContext.transaction().catalog().layout(channel.table());
    FieldNames fields = new FieldNames(header.fields(), channel, table.table(), source);
    ScopeBounds bounds =
        new ScopeBounds(table, fetchContext.request().scope(), header.pathValues());

    Set<String> mayLack = new HashSet<>(channel.calculators().keySet());
    RowTrigger onWrite = fetchContext.dataset().rowTriggers().get(channel.table());
    mayLack.addAll(onWrite == null ? Set.of() : onWrite.columns());
    mayLack.addAll(channel.publisher().isEmpty() ? Set.of() : table.table().columnNames());
    mayLack.removeIf(column -> isAmong(column, channel.reads()));
    mayLack.addAll(topic.optionalColumns());

    mayLack.addAll(bounds.fills().keySet());

    Map<String, Object> origin = new HashMap<>();
    topic.fileColumn().ifPresent(name -> origin.put(name, Objects.toString(header.file(), "")));
    topic.rowColumn().ifPresent(name -> origin.put(name, ColumnReader.RECORD_NUMBER));
    List<ColumnReader> readers = new ArrayList<>();
    for (Column column : table.columnsById()) {
      int field =
          origin.containsKey(column.name())
              ? ColumnReader.NO_FIELD
              : fields.fieldOf(column.name()).orElse(ColumnReader.NO_FIELD);
      readers.add(
          new ColumnReader(
              column.name(),
              column.type(),
              field,
              parsers.parser(column.name(), field, column.type()),
              origin.getOrDefault(column.name(), bounds.fills().get(column.name())),
              mayLack.contains(column.name())));
    }
    ChannelColumns columns =
        new ChannelColumns(
            table,
            fields,
            List.copyOf(readers),
            OptionalColumn.among(readers, topic, channel, fields),
            bounds);
    // Each record of a log answers for what it lacks.
    if (!header.fields().isEmpty() && !source.isLog()) {
      columns.requireNoneMissing(topic, channel, header, source);
    }
    return columns;
  }

  boolean numbersRecords() {
    return readers.stream().anyMatch(reader -> ColumnReader.RECORD_NUMBER.equals(reader.fill()));
  }

  /** Sets the bit of each field that the channel takes. A publisher may take any. */
  void markUsed(Channel channel, BitSet used) {
    readers.stream().mapToInt(ColumnReader::field).filter(field -> field >= 0).forEach(used::set);
    channel.reads().forEach(name -> fields.fieldOf(name).ifPresent(used::set));
    if (channel.publisher().isPresent()) {
      fields.all().values().forEach(used::set);
    }
  }

  private static boolean isAmong(String name, Collection<String> names) {
    return names.stream().map(Names::fold).anyMatch(Names.fold(name)::equals);
  }

  private void requireNoneMissing(Topic topic, Channel channel, Header header, SourceName source) {
    List<String> missing = new ArrayList<>();
    readers.stream().filter(r -> r.isMissing() && !r.mayLack()).forEach(r -> missing.add(r.name()));
    for (String name : channel.reads()) {
      if (fields.fieldOf(name).isEmpty()
          && !isAmong(name, table.table().columnNames())
          && !isAmong(name, topic.optionalColumns())
          && !isAmong(name, missing)) {
        missing.add(name);
      }
    }
    if (!missing.isEmpty()) {
      String message =
          "It lacks the %s %s of %s, and has %s. Nothing was loaded. Add what is missing, rename a source column to it, or list it in optionalColumns."
              .formatted(
                  missing.size() == 1 ? "column" : "columns",
                  Names.list(missing),
                  table.table(),
                  Names.list(header.fields()));
      throw new LoadException(
          source.locate(
              LoadError.of(ErrorCode.BAD_HEADER, message).inCell(missing.getFirst(), null)));
    }
  }
}
