package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NoAnswerException;
import dev.loadline.app.internal.client.NodeClient;
import dev.loadline.app.internal.client.QueryCalls;
import dev.loadline.app.internal.client.QueryFailedException;
import dev.loadline.app.internal.client.RefusedException;
import dev.loadline.app.internal.client.RowAnswer;
import dev.loadline.app.internal.client.RowStream;
import dev.loadline.app.internal.node.DataFolder;
import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.NodeFile;
import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.recovery.StoresAtRest;
import dev.loadline.processor.internal.journal.SchemaDifference;
import dev.loadline.store.internal.StoreException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Counts stored rows at the node that runs, or else in the data folder's stores. It starts no node,
 * since that would take up the edited dataset.
 */
record StoredCounts(Definition dataset, Path dataDir, DatasetOptions options, Console console) {

  /** See {@link SchemaDifference#count}. Empty if not all segments can be read. */
  OptionalLong of(SchemaDifference.Place place, boolean nulls) {
    try {
      return DataFolder.isInUse(dataDir) ? atTheNode(place, nulls) : onDisk(place, nulls);
    } catch (NoAnswerException
        | RefusedException
        | QueryFailedException
        | StoreException
        | IllegalArgumentException unknown) {
      return OptionalLong.empty();
    }
  }

  private OptionalLong atTheNode(SchemaDifference.Place place, boolean nulls) {
    NodeFile node = NodeFile.read(dataDir).orElse(null);
    if (node == null) {
      return OptionalLong.empty();
    }
    CallOptions call = new CallOptions();
    call.dataset = options;
    String column = place.column();
    String statement =
        "SELECT count(*) FROM "
            + quoted(place.table())
            + (column == null
                ? ""
                : " WHERE " + quoted(column) + (nulls ? " IS NULL" : " IS NOT NULL"));
    try (RowStream answer =
        (RowStream)
            new QueryCalls(NodeClient.of(node, call.credentials(console), call.timeout))
                .sql(
                    statement,
                    List.of(),
                    QueryLimits.DEFAULT,
                    new Freshness.Current(),
                    RowAnswer.JSON)) {
      return OptionalLong.of(
          Long.parseLong(String.valueOf(answer.next().orElseThrow().getFirst())));
    }
  }

  private OptionalLong onDisk(SchemaDifference.Place place, boolean nulls) {
    List<Long> counts = new ArrayList<>();
    AtomicBoolean copied = new AtomicBoolean();
    StoresAtRest.read(
        dataset,
        dataDir,
        tables -> {
          copied.set(tables.catalog().layout(place.table()).partitionId() < 0);
          counts.add(SchemaDifference.count(tables, place, nulls));
        });
    return copied.get() || counts.size() == dataset.segments()
        ? OptionalLong.of(
            counts.stream().limit(copied.get() ? 1 : counts.size()).mapToLong(n -> n).sum())
        : OptionalLong.empty();
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
