package dev.loadline.processor.internal.operation.joint;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.Step;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the coordinator sends one addressee, in the form of a commit that is never folded. That has
 * the coordinator's schema and then an answer, whose steps hold each topic's rows, as a load, and
 * what its watch removed afterwards, as an unload. In place of an outcome the answer has a note, in
 * {@link BinaryFields}.
 *
 * <pre>
 * note:   [outcome:bytes][list with an element for each source that was read]
 * source: list of [placeholder:text][is null:1][value:text, unless it is null]
 * </pre>
 */
final class Shipment {

  /** The sources that were read, and what the name of each says of the placeholders. */
  record Note(Outcome outcome, List<Map<String, Object>> pathValues) {}

  private Shipment() {}

  static Commit of(Commit prepared, Schema schema, byte[] note, List<Step> steps) {
    JournalEntry.Answer answer = (JournalEntry.Answer) prepared.entries().getFirst();
    return new Commit(
        List.of(
            new JournalEntry.SchemaChange(0, schema, new TreeMap<>()),
            new JournalEntry.Answer(
                1, answer.id(), answer.idUse(), answer.fingerprint(), answer.time(), note, steps)),
        prepared.token(),
        prepared.commands(),
        prepared.time());
  }

  static Catalog catalogOf(Commit shipment) {
    return ((JournalEntry.SchemaChange) shipment.entries().getFirst()).schema().catalog();
  }

  static JournalEntry.Answer answerOf(Commit shipment) {
    return (JournalEntry.Answer) shipment.entries().getLast();
  }

  static byte[] write(Note note) {
    return BinaryFields.encode(
        out -> {
          BinaryFields.writeBytes(out, OutcomeJson.write(note.outcome));
          out.writeInt(note.pathValues.size());
          for (Map<String, Object> values : note.pathValues) {
            out.writeInt(values.size());
            for (Map.Entry<String, Object> value : values.entrySet()) {
              BinaryFields.writeText(out, value.getKey());
              out.writeBoolean(value.getValue() == null);
              if (value.getValue() != null) {
                BinaryFields.writeText(out, Values.text(value.getValue()));
              }
            }
          }
        });
  }

  static Note noteOf(Commit shipment) {
    return BinaryFields.decode(
        answerOf(shipment).outcome(),
        in -> {
          Outcome outcome = OutcomeJson.read(BinaryFields.readBytes(in));
          List<Map<String, Object>> pathValues = new ArrayList<>();
          for (int sources = in.readInt(); sources > 0; sources--) {
            pathValues.add(new HashMap<>());
            for (int left = in.readInt(); left > 0; left--) {
              pathValues
                  .getLast()
                  .put(
                      BinaryFields.readText(in),
                      in.readBoolean() ? null : BinaryFields.readText(in));
            }
          }
          return new Note(outcome, pathValues);
        });
  }
}
