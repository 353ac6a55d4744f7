package dev.loadline.processor.internal.sharing;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One segment's nodes, by their ids. A segment moves in three placements: its heir catches up while
 * the owner runs it, the owner yields it, and the heir becomes the owner.
 *
 * @param owner null if every node is leaving
 * @param yielding whether the owner is to release it now
 */
public record Seat(
    @Nullable String owner, @Nullable String heir, boolean yielding, List<String> standbys) {

  public Seat {
    standbys = List.copyOf(standbys);
  }

  public Role roleOf(String node) {
    if (node.equals(owner) && !yielding) {
      return Role.OWNER;
    }
    return node.equals(heir) || standbys.contains(node) ? Role.STANDBY : Role.NONE;
  }

  /** What a node that has not claimed the segment can say of it. */
  public Hold holdOf(String node, boolean warm, boolean stored) {
    if (node.equals(heir)) {
      return warm ? Hold.WARM_HEIR : Hold.COLD_HEIR;
    }
    return warm ? Hold.WARM : stored ? Hold.STORED : Hold.NONE;
  }
}
