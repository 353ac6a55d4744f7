package dev.loadline.processor.internal.projection;

import dev.loadline.checkpoint.internal.worker.Claim;
import dev.loadline.processor.internal.port.TokenStore;
import dev.loadline.processor.projection.ChangeToken;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;

/** One claim of a projection on a segment. It fences earlier holders before it reads the token. */
record ProjectionClaim(
    TokenKeeper keeper, TokenStore.Lease lease, StoredToken start, ChangeEventStream events)
    implements Claim {

  static ProjectionClaim open(TokenKeeper keeper, int segment, boolean keepsRows, FeedPorts ports) {
    TokenStore.Lease lease = keeper.lease();
    try {
      StoredToken start = keeper.start(lease);
      return new ProjectionClaim(
          keeper,
          lease,
          start,
          new ChangeEventStream(keeper.name(), segment, start, keepsRows, ports));
    } catch (RuntimeException | Error e) {
      lease.close();
      throw e;
    }
  }

  @Override
  public TrackingToken from() {
    return start.show(start.token(), start.token().entries() + 1);
  }

  @Override
  public void store(TrackingToken token) {
    events
        .takeBookmark(ChangeToken.from(token))
        .ifPresent(bookmark -> keeper.store(lease, start.movedTo(bookmark)));
  }

  @Override
  public void close() {
    try (lease) {
      events.close();
    }
  }
}
