package dev.loadline.sql.internal.operator;

import java.util.Arrays;
import org.apache.calcite.rel.core.JoinRelType;
import org.jspecify.annotations.Nullable;

/** What a kind of join makes of one left row and its matches. */
record JoinMatcher(JoinRelType type, int rightWidth) {

  /** Pushes joined rows, and returns false if the sink stopped it. */
  interface Matches {
    boolean push(RowOperator.Sink sink);
  }

  boolean push(@Nullable Object[] left, Matches matches, RowOperator.Sink sink) {
    if (!type.projectsRight()) {
      boolean matched = !matches.push(joined -> false);
      return matched != (type == JoinRelType.SEMI) || sink.accept(left);
    }
    boolean[] matched = {false};
    boolean wantsMore =
        matches.push(
            joined -> {
              matched[0] = true;
              return sink.accept(joined);
            });
    return (matched[0] || !type.generatesNullsOnRight())
        ? wantsMore
        : sink.accept(Arrays.copyOf(left, left.length + rightWidth));
  }
}
