package dev.loadline.processor.internal.definition;

import dev.loadline.processor.trigger.DataOperationTrigger;
import dev.loadline.processor.trigger.TriggerOptions;
import dev.loadline.store.Table;
import java.util.Optional;
import java.util.Set;

/** A trigger in a dataset. Its tables are asked for once, so that plans cannot shift. */
public record NamedTrigger(
    String name,
    DataOperationTrigger logic,
    Set<String> inputs,
    Set<String> outputs,
    TriggerOptions options) {

  public static NamedTrigger of(String name, DataOperationTrigger logic, TriggerOptions options) {
    return new NamedTrigger(
        name, logic, Set.copyOf(logic.inputs()), Set.copyOf(logic.outputs()), options);
  }

  /** Its hidden table, which is among neither its inputs nor its outputs. */
  public Optional<Table> state() {
    return logic instanceof Stateful stateful ? Optional.of(stateful.state()) : Optional.empty();
  }
}
