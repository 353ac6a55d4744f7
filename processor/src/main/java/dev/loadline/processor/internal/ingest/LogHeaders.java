package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.dataset.builtin.ReadsColumns;
import dev.loadline.processor.internal.ingest.split.HeaderFit;
import dev.loadline.processor.source.Header;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/** Works out a {@link HeaderFit}. */
record LogHeaders(FetchContext fetchContext, Topic topic) {

  HeaderFit fitOf(List<String> fields) {
    BitSet decisive = new BitSet();
    topic.channels().forEach(channel -> markRivals(fields, channel, decisive));
    try {
      BoundHeader bound = bind(fields);
      List<String> lacking = lacking(fields, bound);
      if (topic.refusesExtraColumns()) {
        decisive.set(0, fields.size());
        decisive.andNot(bound.used());
        bound.requireNoExtraColumns(new SourceName(topic, null));
      }
      List<String> whole = Stream.concat(fields.stream(), lacking.stream()).toList();
      return new HeaderFit(
          lacking,
          decisive,
          Optional.empty(),
          keyFields(whole, bind(whole)),
          keyInputs(fields, bound));
    } catch (LoadException unfit) {
      String problem =
          unfit
              .errors()
              .getFirst()
              .message()
              .replace(new SourceName(topic, null) + ": ", "")
              .replace(" Nothing was loaded.", "");
      return new HeaderFit(List.of(), decisive, Optional.of(problem), Set.of(), Set.of());
    }
  }

  private Set<String> keyInputs(List<String> fields, BoundHeader bound) {
    Set<String> inputs = new HashSet<>();
    for (int i = 0; i < bound.channels().size(); i++) {
      ChannelColumns columns = bound.channels().get(i);
      for (String key : columns.table().table().key()) {
        List<String> read =
            topic.channels().get(i).calculators().get(key) instanceof ReadsColumns calculator
                ? calculator.reads()
                : List.of(key);
        read.forEach(
            name -> columns.fields().fieldOf(name).ifPresent(at -> inputs.add(fields.get(at))));
      }
    }
    return inputs;
  }

  private BoundHeader bind(List<String> fields) {
    Header header = Header.of(fields);
    return BoundHeader.of(fetchContext, topic, header, new SourceParsers(header, note -> {}));
  }

  /** Marks the fields of which several may stand for one name that the channel takes. */
  private void markRivals(List<String> fields, Channel channel, BitSet rivals) {
    Map<String, Set<String>> targets =
        FieldNames.targets(channel, fetchContext.dataset().table(channel.table()));
    Map<String, Integer> firstFor = new HashMap<>();
    for (int field = 0; field < fields.size(); field++) {
      for (String target : targets.getOrDefault(Names.squeeze(fields.get(field)), Set.of())) {
        Integer first = firstFor.putIfAbsent(Names.fold(target), field);
        if (first != null && first != field) {
          rivals.set(first);
          rivals.set(field);
        }
      }
    }
  }

  private List<String> lacking(List<String> fields, BoundHeader bound) {
    Set<String> taken = new HashSet<>();
    fields.forEach(name -> taken.add(Names.fold(name)));
    topic
        .channels()
        .forEach(
            channel -> channel.renames().keySet().forEach(name -> taken.add(Names.fold(name))));
    List<String> lacking = new ArrayList<>();
    for (int i = 0; i < bound.channels().size(); i++) {
      ChannelColumns columns = bound.channels().get(i);
      Stream.concat(
              columns.table().table().columnNames().stream(),
              topic.channels().get(i).reads().stream())
          .filter(name -> columns.fields().fieldOf(name).isEmpty() && taken.add(Names.fold(name)))
          .forEach(lacking::add);
    }
    return lacking;
  }

  private Set<String> keyFields(List<String> fields, BoundHeader bound) {
    Set<String> keyFields = new HashSet<>();
    for (int i = 0; i < bound.channels().size(); i++) {
      ChannelColumns columns = bound.channels().get(i);
      List<String> inputs = columns.table().table().key();
      if (inputs.size() == 1
          && topic.channels().get(i).calculators().get(inputs.getFirst())
              instanceof ReadsColumns calculator) {
        inputs = calculator.reads();
      }
      OptionalInt field =
          inputs.size() == 1 ? columns.fields().fieldOf(inputs.getFirst()) : OptionalInt.empty();
      if (field.isEmpty()) {
        return Set.of();
      }
      keyFields.add(fields.get(field.getAsInt()));
    }
    return keyFields;
  }
}
