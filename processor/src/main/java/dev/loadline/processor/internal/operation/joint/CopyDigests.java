package dev.loadline.processor.internal.operation.joint;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Unload;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.store.internal.codec.Cells;
import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.codec.Partition;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.Difference;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Shows whether an operation changes each segment's copy of the reference tables alike. */
public final class CopyDigests {

  private CopyDigests() {}

  /** For each reference table whose rows the transaction changes, by a name fit for a message. */
  public static Map<String, String> of(
      Definition dataset, Outcome outcome, StoreTransaction transaction) {
    Map<String, String> digests = new LinkedHashMap<>();
    for (String name : dataset.tables().keySet()) {
      if (dataset.isReference(name) && !isOnlyDelivered(name, dataset, outcome)) {
        TableLayout table = transaction.catalog().layout(name);
        for (Partition all : transaction.changedPartitions(table)) {
          digestOf(transaction.difference(all), table)
              .ifPresent(digest -> digests.put("the rows of " + name, digest));
        }
      }
    }
    return digests;
  }

  /** Whether no code but the coordinator's had a say, so that the copies cannot differ. */
  private static boolean isOnlyDelivered(String table, Definition dataset, Outcome outcome) {
    Outcome.Request asked = outcome.command();
    return asked != null
        && asked.point() == null
        && !dataset.rowTriggers().containsKey(table)
        && dataset.triggers().values().stream().noneMatch(each -> each.outputs().contains(table))
        && dataset.resolve(asked.topics()).stream()
            .flatMap(topic -> topic.channels().stream())
            .filter(channel -> channel.table().equals(table))
            .noneMatch(channel -> channel.unload().orElse(null) instanceof Unload.Where);
  }

  /** Columns go by name, since each segment numbers its own. */
  private static Optional<String> digestOf(Difference changes, TableLayout table) {
    List<Integer> columns = table.table().columnNames().stream().sorted().map(table::idOf).toList();
    MessageDigest digest = Sha256.digest();
    boolean changed = false;
    for (Difference.Pair pair = changes.next(); pair != null; pair = changes.next()) {
      Entry after = pair.after();
      digest.update((byte) (after == null ? 0 : 1));
      digest.update(pair.either().key());
      for (int id : after == null ? List.<Integer>of() : columns) {
        Object value = table.read(Objects.requireNonNull(after), id);
        digest.update(value == null ? new byte[] {Cells.NULL} : table.cell(id, value));
      }
      changed = true;
    }
    return changed ? Optional.of(HexFormat.of().formatHex(digest.digest())) : Optional.empty();
  }
}
