package dev.loadline.processor.internal.journal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.loadline.store.Condition;
import dev.loadline.store.internal.query.Conditions;
import dev.loadline.store.internal.value.Values;
import java.util.List;

/**
 * An unload condition as the journal keeps it: an array that starts with its operator, with values
 * as text. Code cannot be kept, so a test of rows leaves only its description.
 *
 * <pre>
 * ["and", ["in", "Day", "2026-01-05"], ["not", ["null", "Book"]], ["<", "Pv", "0.0"], ["test", "…"]]
 * </pre>
 */
public final class ConditionJson {

  private ConditionJson() {}

  public static String write(Condition condition) {
    return node(condition).toString();
  }

  private static ArrayNode node(Condition condition) {
    ArrayNode node = JsonNodeFactory.instance.arrayNode();
    switch (condition) {
      case Conditions.And(List<Condition> parts) -> {
        node.add("and");
        parts.forEach(part -> node.add(node(part)));
      }
      case Conditions.In(String column, List<Object> values) -> {
        node.add("in").add(column);
        values.forEach(value -> node.add(Values.text(value)));
      }
      case Conditions.Compare(String column, Conditions.Comparison comparison, Object value) ->
          node.add(comparison.symbol()).add(column).add(Values.text(value));
      case Conditions.Not(Condition negated) -> node.add("not").add(node(negated));
      case Conditions.IsNull(String column) -> node.add("null").add(column);
      default -> node.add("test").add(condition.toString());
    }
    return node;
  }
}
