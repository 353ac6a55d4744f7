package dev.loadline.processor.internal.watch.ledger;

import dev.loadline.store.Tables;
import java.time.LocalDate;
import java.util.Optional;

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

  public Optional<LocalDate> first() {
    return tables.query(Ledger.SCOPES.name()).where("Watch", ledgerOf(topic)).stream()
        .findFirst()
        .map(row -> LocalDate.parse(row.getString("Scope")));
  }
}
