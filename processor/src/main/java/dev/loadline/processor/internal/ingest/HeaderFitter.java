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
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out a {@link HeaderFit}. */
record HeaderFitter(FetchContext fetchContext, Topic topic) {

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
      BoundHeader completed = bind(whole);
      List<List<Optional<String>>> keyInputs = keyInputs(whole, completed);
      boolean takesPlainKeys =
          completed.channels().stream()
                  .allMatch(columns -> columns.table().table().key().size() == 1)
              && keyInputs.stream().allMatch(own -> own.size() == 1 && own.getFirst().isPresent());
      return new HeaderFit(
          lacking,
          decisive,
          Optional.empty(),
          takesPlainKeys ? present(keyInputs) : Set.of(),
          present(keyInputs(fields, bound)));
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

  /** For each channel, the fields from which it makes its key. One that is absent is empty. */
  private List<List<Optional<String>>> keyInputs(List<String> fields, BoundHeader bound) {
    List<List<Optional<String>>> byChannel = new ArrayList<>();
    for (Channel channel : topic.channels()) {
      ChannelColumns columns = bound.channels().get(byChannel.size());
      byChannel.add(
          columns.table().table().key().stream()
              .flatMap(
                  key ->
                      channel.calculators().get(key) instanceof ReadsColumns calculator
                          ? calculator.reads().stream()
                          : Stream.of(key))
              .map(name -> columns.fields().fieldOf(name).stream().mapToObj(fields::get).findAny())
              .toList());
    }
    return byChannel;
  }

  private static Set<String> present(List<List<Optional<String>>> keyInputs) {
    return keyInputs.stream()
        .flatMap(List::stream)
        .flatMap(Optional::stream)
        .collect(Collectors.toSet());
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
}
