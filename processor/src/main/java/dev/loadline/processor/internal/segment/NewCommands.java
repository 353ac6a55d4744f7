package dev.loadline.processor.internal.segment;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.port.CommandStream;
import dev.loadline.processor.internal.port.StreamIdentity;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A command stream that has replaced an earlier one. Only an operator moves a segment onto it. */
final class NewCommands {
  private static final Logger LOG = LoggerFactory.getLogger(NewCommands.class);

  private NewCommands() {}

  /** Makes sure that the stored token points into this stream. The move to it is journalled. */
  static void adopt(CommandStream stream, Committer committer) {
    StreamIdentity now = stream.identity();
    FoldPosition folded = committer.store().folded().orElse(null);
    if (folded == null || folded.commands().equals(now)) {
      return;
    }
    if (!stream.isAcceptedAsNew()) {
      throw new SegmentFault(
          "The token %s points into the command stream %s, but the stream is now %s, so its Kafka topic was recreated and the token means nothing there. Restore that Kafka topic, or read the new one from its beginning: start with --new-commands=%s."
              .formatted(folded.token(), folded.commands(), now, now.streamId()));
    }
    committer.commit(List.of(), StreamToken.START);
    LOG.warn(
        "Going on from the beginning of the new command stream. Commands after {} in the old one get no outcome.",
        folded.token());
  }
}
