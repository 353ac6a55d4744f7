package dev.loadline.processor.internal.ingest.preview;

import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.expression.TrialContext;
import dev.loadline.processor.internal.ingest.FetchContext;
import dev.loadline.processor.internal.ingest.InlineHeaders;
import dev.loadline.processor.internal.ingest.PreviewListener;
import dev.loadline.processor.internal.ingest.TopicFetch;
import dev.loadline.processor.internal.journal.Staleness;
import dev.loadline.processor.source.Source;
import dev.loadline.store.internal.batch.Batch;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import dev.loadline.store.internal.transaction.StoreTransaction;
import dev.loadline.store.internal.view.View;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One topic's fetch for one scope, over empty tables. Triggers do not run. */
public final class Preview {

  /** Looks at the rows. Each has a value for each column of its table, in declared order. */
  public interface Viewer {

    boolean wantsMore();

    void row(String table, List<@Nullable Object> values);

    void deletion(String table, List<@Nullable Object> key);

    /** Repeated keys come last, after both of their rows. */
    void reject(LoadError error);
  }

  private final Definition dataset;
  private final Request request;
  private final Instant time;

  /** Throws a {@link LoadException} if the topic or the scope does not fit the dataset. */
  public Preview(Definition dataset, String topicOrAlias, Scope scope, Instant time) {
    this.dataset = dataset;
    this.time = time;
    request = Request.toRead(Command.load(topicOrAlias).scope(scope).build(), dataset);
  }

  /** The topics that the name stands for. */
  public List<Topic> topics() {
    return request.topics();
  }

  /**
   * Reads until the source ends or the viewer has seen enough. What would fail a load whatever its
   * {@code maxRejects} is a {@link LoadException}. The search for repeated keys spills to the
   * temporary folder when it outgrows its memory.
   */
  public List<Outcome.SourceCounts> run(Topic topic, Source source, Viewer viewer) {
    Path spill = Path.of(System.getProperty("java.io.tmpdir"), "loadline-" + UUID.randomUUID());
    long share = Runtime.getRuntime().maxMemory() / 8;
    try (Scratch scratch = new Scratch(spill, new MemoryBudget(share), new MemoryBudget(share))) {
      Catalog catalog = Catalog.EMPTY.evolve(dataset.tables().values(), 1);
      FetchContext fetchContext =
          new FetchContext(
              dataset,
              request,
              TrialContext.ofPreview(request.topicNames(), request.scope(), time),
              new StoreTransaction(catalog, View.EMPTY, scratch),
              Staleness.NONE,
              new InlineHeaders(),
              Map.of());
      ViewerListener listener = new ViewerListener(viewer);
      List<Outcome.SourceCounts> counts =
          new TopicFetch(fetchContext, topic, source, listener).preview();
      if (listener.viewersFault != null) {
        throw listener.viewersFault;
      }
      return counts;
    }
  }

  private static final class ViewerListener implements PreviewListener {

    private final Viewer viewer;
    private boolean ended;
    private @Nullable RuntimeException viewersFault;

    ViewerListener(Viewer viewer) {
      this.viewer = viewer;
    }

    @Override
    public void row(TableLayout layout, Batch rows, int row) {
      String table = layout.table().name();
      try {
        if (rows.isDeleted(row)) {
          viewer.deletion(table, values(layout.table().key(), layout, rows, row));
        } else {
          viewer.row(table, values(layout.table().columnNames(), layout, rows, row));
        }
      } catch (RuntimeException e) {
        viewersFault = e;
      }
      ended = viewersFault != null || !viewer.wantsMore();
    }

    @Override
    public void reject(LoadError error) {
      viewer.reject(error);
    }

    @Override
    public boolean hasEnded() {
      return ended;
    }

    private static List<@Nullable Object> values(
        List<String> columns, TableLayout layout, Batch rows, int row) {
      List<@Nullable Object> values = new ArrayList<>(columns.size());
      columns.forEach(column -> values.add(rows.column(layout.idOf(column)).get(row)));
      return values;
    }
  }
}
