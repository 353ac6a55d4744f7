package dev.loadline.processor.internal.watch.ledger;

import dev.loadline.store.Condition;
import dev.loadline.store.Tables;
import java.time.LocalDate;

/**
 * The days that a topic has loaded since they became due. They lie in the ledger's table of scopes,
 * under a name that no watch can have.
 */
public record LoadedDays(Tables tables, String topic) {

  public static String ledgerOf(String topic) {
    return "#due " + topic;
  }

  public boolean has(LocalDate day) {
    return tables.find(Ledger.SCOPES.name(), ledgerOf(topic), day.toString()).isPresent();
  }

  public boolean hasAnyBefore(LocalDate day) {
    return tables
        .query(Ledger.SCOPES.name())
        .where("Watch", ledgerOf(topic))
        .where(Condition.lessThan("Scope", day.toString()))
        .stream()
        .findAny()
        .isPresent();
  }
}
