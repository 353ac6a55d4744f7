package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.operation.joint.JointPart;
import dev.loadline.processor.internal.port.CommandRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the command stream that is this segment's to answer.
 *
 * @param parts how many segments answer it
 * @param refusal why it fails without a run, whatever it asks; mostly empty
 * @param joint null unless it runs as a part of a joint command
 */
record IncomingCommand(
    StreamPosition position,
    ParsedCommand parsed,
    int parts,
    List<LoadError> refusal,
    @Nullable JointPart joint) {

  /** The rows of a command that is refused are not parsed, since that may be what it fails at. */
  static IncomingCommand of(CommandRecord record, int parts, List<LoadError> refusal) {
    byte[] json = record.value();
    ParsedCommand parsed =
        refusal.isEmpty() ? CommandJson.read(json) : CommandJson.readWithoutRows(json);
    return new IncomingCommand(record.position(), parsed, parts, refusal, null);
  }

  IncomingCommand in(JointPart part) {
    return new IncomingCommand(position, parsed, parts, refusal, part);
  }

  /** The failure of a joint command has one part. */
  IncomingCommand refused(List<LoadError> errors) {
    return new IncomingCommand(position, parsed, 1, errors, null);
  }

  IncomingCommand withFingerprint(String fingerprint) {
    ParsedCommand marked =
        parsed instanceof ParsedCommand.Valid valid
            ? new ParsedCommand.Valid(
                valid.command(), valid.watchParameters(), fingerprint, valid.fields())
            : parsed;
    return new IncomingCommand(position, marked, parts, refusal, joint);
  }

  /** The sender's id if it gave a usable one, and else the position. */
  String id() {
    return parsed.ownId().orElseGet(position::toString);
  }
}
