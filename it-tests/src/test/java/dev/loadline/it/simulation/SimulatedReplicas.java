package dev.loadline.it.simulation;

import dev.loadline.processor.internal.port.TokenStore;
import dev.loadline.processor.internal.projection.StoredToken;
import dev.loadline.processor.projection.ChangeToken;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The projection's side of the world: two replicas a segment, and their one stored token. */
final class SimulatedReplicas implements TokenStore {

  private final World world;
  private final TurnScheduler stage;
  private final List<List<SimulatedReplica>> bySegment;
  private final Map<Integer, ChangeToken> stored = new HashMap<>();

  SimulatedReplicas(World world, TurnScheduler stage) {
    this.world = world;
    this.stage = stage;
    bySegment =
        Stream.generate(
                () -> List.of(new SimulatedReplica(world.trace), new SimulatedReplica(world.trace)))
            .limit(world.segments)
            .toList();
  }

  List<SimulatedReplica> of(int segment) {
    return bySegment.get(segment);
  }

  ChangeToken storedToken(int segment) {
    return stored.getOrDefault(segment, ChangeToken.START);
  }

  @Override
  public Lease claim(String projection, int segment) {
    stage.reach(FaultPoint.BEFORE_CLAIM);
    Lease lease = world.tokens.claim(projection, segment);
    stage.reach(FaultPoint.AFTER_CLAIM);
    return new Lease() {
      @Override
      public Optional<byte[]> stored() {
        return lease.stored();
      }

      @Override
      public void store(byte[] token) {
        stage.reach(FaultPoint.BEFORE_TOKEN);
        lease.store(token);
        tokenRisesAndIsDurable(segment, StoredToken.decode(token).token());
        stage.reach(FaultPoint.AFTER_TOKEN);
      }

      @Override
      public void close() {
        lease.close();
      }
    };
  }

  private void tokenRisesAndIsDurable(int segment, ChangeToken token) {
    List<ChangeToken> durable = of(segment).stream().map(SimulatedReplica::durable).toList();
    world.trace.require(
        Promise.TOKENS_MOVE_BY_TRIGGER,
        token.covers(storedToken(segment)) && durable.stream().allMatch(at -> at.covers(token)),
        () ->
            "the projection's token goes from %s to %s, with its replicas at %s."
                .formatted(storedToken(segment), token, durable));
    stored.put(segment, token);
  }
}
