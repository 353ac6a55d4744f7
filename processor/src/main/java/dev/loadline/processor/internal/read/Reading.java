package dev.loadline.processor.internal.read;

import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.internal.command.routing.Router;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.HistoryExcerpt;
import dev.loadline.processor.internal.history.HistoryPage;
import dev.loadline.processor.internal.journal.fold.SegmentStore;
import dev.loadline.processor.internal.seal.Seal;
import dev.loadline.store.Condition;
import dev.loadline.store.Query;
import dev.loadline.store.Row;
import dev.loadline.store.Tables;
import dev.loadline.store.internal.codec.Catalog;
import dev.loadline.store.internal.codec.TableLayout;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.query.ViewTables;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * All tables and kept outcomes, read on one snapshot of each segment. A segment's snapshot is taken
 * when a query first needs it, so a stopped segment holds up only the queries that concern it.
 */
public final class Reading implements Tables, QueryResources.Source, AutoCloseable {

  private final OpenCopies copies;
  private final AllSegments view;
  private final QueryResources resources;

  /** {@code patience} is for segments that have yet to commit a joint command. */
  public Reading(
      Definition dataset,
      Catalog catalog,
      Router router,
      IntFunction<SegmentCopy> opener,
      Duration patience,
      QueryResources resources) {
    this.resources = resources;
    copies = new OpenCopies(opener, dataset.segments(), patience);
    view = new AllSegments(dataset, catalog, router, copies, Condition.all());
  }

  @Override
  public QueryResources queryResources() {
    return resources;
  }

  @Override
  public Query query(String table) {
    return view.query(table);
  }

  @Override
  public Optional<Row> find(String table, Object... key) {
    return new ViewTables(view.catalog(), view).find(table, key);
  }

  /**
   * The kept answer to an id, whole, once every segment that it concerns has given its part. If
   * segments know the id as different commands, the first, with an error that names the others.
   */
  public Optional<Outcome> outcome(String id) {
    return keptUnder(id).outcome();
  }

  /** The kept answer to the command that has this id and this position. */
  public Optional<Outcome> outcome(String id, String position) {
    return keptUnder(id).outcomeAt(position);
  }

  /** Takes every segment's snapshot now, so that all later queries see this moment. */
  public void holdAllSegments() {
    copies.openAll();
    IntStream.range(0, segments()).forEach(copies::forRows);
  }

  /** Asks one segment, in the state in which this reading has it. */
  public <A> A ask(int segment, SegmentQuery<A> question) {
    return copies.any(segment).ask(question);
  }

  /** Each seal once, by column and by the value's text. */
  public List<Seal> seals() {
    Map<String, Seal> byName = new TreeMap<>();
    for (int segment = 0; segment < segments(); segment++) {
      ask(segment, new SealsQuery()).forEach(seal -> byName.putIfAbsent(seal.name(), seal));
    }
    return List.copyOf(byName.values());
  }

  /** A reading of other states of the segments, which the caller closes. */
  public Reading through(IntFunction<SegmentCopy> states) {
    return new Reading(
        view.dataset(), view.catalog(), view.router(), states, Duration.ZERO, resources);
  }

  /** The copy that this reads the segment's rows from. */
  public SegmentCopy copyOf(int segment) {
    return copies.forRows(segment);
  }

  public TableLayout layout(String table) {
    return view.catalog().layout(table);
  }

  /** The table as the segment stores it. Empty if that has yet to hear of it. */
  public Optional<TableLayout> layoutIn(int segment, String table) {
    int id = layout(table).id();
    return view.layoutIn(view.currentCopy(segment, id), id);
  }

  /** Those that can hold the table's rows that match. */
  public List<Integer> segmentsOf(String table, Condition rows) {
    return view.holdersOf(layout(table), rows);
  }

  /** If outcomes have been forgotten, the time from which none is missing. */
  public Optional<Instant> historyTrimmedBefore() {
    return IntStream.range(0, segments())
        .mapToObj(each -> SegmentStore.trimmedBefore(NotesQuery.of(copies.any(each))))
        .flatMap(Optional::stream)
        .max(Comparator.naturalOrder());
  }

  /** A page of the kept outcomes of all segments. */
  public HistoryPage history(HistoryPage.Selection selection) {
    return HistoryPage.read(excerpts(), segments(), selection);
  }

  /** The kept outcomes, a segment at a time. */
  public HistoryExcerpt.Source excerpts() {
    return (each, beforeEntry) -> ask(each, new HistoryQuery(beforeEntry));
  }

  /** For each segment that this has read so far, the number of its journal's next entry. */
  public SortedMap<Integer, Long> versions(String table) {
    SortedMap<Integer, Long> versions = new TreeMap<>();
    copies
        .opened()
        .forEach(
            (id, copy) ->
                versions.put(
                    id, copy.ask(new UnchangedQuery(table, UnchangedQuery.NOW)).orElseThrow()));
    return versions;
  }

  /** Whether the table is as it was for the reading that gave these {@link #versions}. */
  public boolean isUnchanged(String table, Map<Integer, Long> versions) {
    return versions.entrySet().stream()
        .allMatch(
            each ->
                each.getKey() < segments()
                    && copies
                        .forRows(each.getKey())
                        .ask(new UnchangedQuery(table, each.getValue()))
                        .isPresent());
  }

  @Override
  public void close() {
    copies.close();
  }

  private KeptOutcomes keptUnder(String id) {
    AnswerQuery question = new AnswerQuery(id);
    return new KeptOutcomes(
        IntStream.range(0, segments()).mapToObj(each -> ask(each, question)).toList());
  }

  private int segments() {
    return view.router().segments().size();
  }
}
