package dev.loadline.app.internal.reads;

import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.processor.internal.cluster.Peer;
import dev.loadline.processor.internal.journal.BinaryFields;
import dev.loadline.processor.internal.journal.Schema;
import dev.loadline.processor.internal.journal.SchemaJson;
import dev.loadline.processor.internal.read.RemoteSegmentCopy;
import dev.loadline.processor.internal.read.SegmentCopy;
import dev.loadline.processor.internal.read.SegmentUnavailableException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/**
 * A snapshot that another node holds for one read.
 *
 * <pre>
 * POST   /v1/peer/snapshots?segment=N&amp;need=X   gives [id:text][schema:text]
 * POST   /v1/peer/snapshots/ID                 takes a question, and gives its answer
 * DELETE /v1/peer/snapshots/ID
 * </pre>
 */
public final class PeerSnapshot implements RemoteSegmentCopy.Link {

  public static final String PATH = "/v1/peer/snapshots";

  /** A frozen node takes calls and never answers, and by then the segment may have moved. */
  private static final Duration OPEN_LIMIT = OwnCopies.ATTEMPT.plusSeconds(4);

  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(15);
  private static final byte[] NO_BODY = {};

  private final Peers peers;
  private final Peer holder;
  private final int segment;
  private final String target;
  private volatile boolean closed;

  private PeerSnapshot(Peers peers, Peer holder, int segment, String id) {
    this.peers = peers;
    this.holder = holder;
    this.segment = segment;
    target = PATH + "/" + id;
  }

  /** Throws a {@link SegmentMiss} unless the node has a store that meets the need. */
  static SegmentCopy open(Peers peers, Peer holder, int segment, ReadRequirement requirement) {
    String target = PATH + "?segment=" + segment + "&need=" + requirement.text();
    return BinaryFields.decode(
        peers.send(holder, "POST", target, NO_BODY).body(Deadline.after(OPEN_LIMIT)),
        in -> {
          PeerSnapshot link = new PeerSnapshot(peers, holder, segment, BinaryFields.readText(in));
          Schema schema = SchemaJson.read(BinaryFields.readText(in));
          return new RemoteSegmentCopy(schema.catalog(), schema.staleness(), link);
        });
  }

  /** The holder's answer to {@link #open}. */
  public static byte[] opened(String id, SegmentCopy copy) {
    Schema schema = new Schema(0, copy.catalog(), Map.of(), copy.staleness(), Set.of());
    return BinaryFields.encode(
        out -> {
          BinaryFields.writeText(out, id);
          BinaryFields.writeText(out, SchemaJson.write(schema));
        });
  }

  @Override
  public byte[] ask(byte[] question) {
    if (closed) {
      throw new IllegalStateException("This read has been closed, and its queries with it.");
    }
    Deadline deadline = Deadline.after(ANSWER_LIMIT);
    // A question can be asked again, and a pooled connection may have been closed meanwhile.
    for (int attempt = 1; ; attempt++) {
      try {
        return peers.send(holder, "POST", target, question).body(deadline);
      } catch (SegmentMiss miss) {
        if (attempt == 2 || deadline.remaining().isZero()) {
          throw SegmentUnavailableException.lostDuringRead(segment, miss.why());
        }
      }
    }
  }

  /** Does not wait. If the call is lost, the holder lets go by itself. */
  @Override
  public void close() {
    closed = true;
    var unused = peers.send(holder, "DELETE", target, NO_BODY);
  }
}
