package dev.loadline.processor.internal.segment;

import static dev.loadline.processor.fixture.BookDesks.book;
import static dev.loadline.processor.fixture.BookDesks.deskTotal;
import static dev.loadline.processor.fixture.BookDesks.desks;
import static dev.loadline.processor.fixture.BookDesks.loadBooks;
import static dev.loadline.processor.fixture.BookDesks.rowsIn;
import static dev.loadline.processor.fixture.Trading.MON;
import static dev.loadline.processor.fixture.Trading.trade;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.worker.SegmentWorker;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.fixture.SteppedNode;
import dev.loadline.processor.fixture.UnreliableJournal;
import dev.loadline.processor.internal.port.CommitResult;
import dev.loadline.store.Row;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Three nodes take turns at eight segments in a seeded order, with kills, hand-overs that leave the
 * old owner running, and votes and commits whose result is unknown. {@code -Djoint.seeds=500} runs
 * more.
 */
@Timeout(600)
class JointCommandPropertyTest {

  private static final int SEGMENTS = 8;

  private final List<SteppedNode> nodes = new ArrayList<>();
  private final Map<String, String> deskOfBook = new TreeMap<>();
  private final Map<String, Row> trades = new TreeMap<>();
  private final Map<StreamPosition, Boolean> fails = new LinkedHashMap<>();
  private final int[] owners = new int[SEGMENTS];
  private Random random;

  static IntStream seeds() {
    return IntStream.rangeClosed(1, Integer.getInteger("joint.seeds", 4));
  }

  @AfterEach
  void closeNodes() {
    nodes.forEach(SteppedNode::close);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void outcomesAndCopiesEqualAModel(int seed, @TempDir Path folder) {
    random = new Random(seed);
    for (int i = 0; i < 3; i++) {
      SteppedNode node = new SteppedNode(folder.resolve("node" + i));
      nodes.add(node);
      node.journal.real = nodes.getFirst().journal.real;
      node.commands = nodes.getFirst().commands;
      node.open(desks(SEGMENTS));
    }
    Arrays.setAll(owners, segment -> segment % 3);

    for (int step = 0; step < 1500; step++) {
      act();
    }
    nodes.forEach(SteppedNode::kill);
    SteppedNode last = nodes.getFirst();
    last.journal.nextVotes.clear();
    last.journal.nextCommits.clear();
    last.restart();

    fails.forEach(
        (position, failed) ->
            assertThat(last.answerTo(position).failed()).as("at %s", position).isEqualTo(failed));
    assertThat(last.rows("Trades")).containsExactlyElementsOf(trades.values());
    assertThat(last.rows("DeskTotals")).containsExactlyElementsOf(deskTotals());
    for (int segment = 0; segment < SEGMENTS; segment++) {
      assertThat(rowsIn("Books", last.loader, segment))
          .containsExactlyElementsOf(
              deskOfBook.entrySet().stream().map(e -> book(e.getKey(), e.getValue())).toList());
    }
  }

  private void act() {
    int segment = random.nextInt(SEGMENTS);
    SteppedNode owner = nodes.get(owners[segment]);
    Deque<UnreliableJournal.Meddling> next =
        random.nextBoolean() ? owner.journal.nextVotes : owner.journal.nextCommits;
    int choice = random.nextInt(500);
    if (choice < 12) {
      send();
    } else if (choice < 13) {
      owner.reopen();
    } else if (choice < 17) {
      int former = owners[segment];
      owners[segment] = (former + 1 + random.nextInt(2)) % 3;
      SegmentWorker heir = nodes.get(owners[segment]).loader.workers().get(segment);
      heir.release();
      heir.resume();
      heir.step();
      if (owner.loader.owns(segment)) {
        owner.loader.workers().get(segment).step();
      }
    } else if (choice < 19) {
      next.add(
          commit ->
              commit.get() instanceof CommitResult.Fenced fenced
                  ? fenced
                  : UnreliableJournal.unknown());
    } else if (choice < 21) {
      next.add(commit -> UnreliableJournal.unknown());
    } else {
      owner.time = owner.time.plusSeconds(1);
      owner.loader.workers().get(segment).step();
    }
  }

  private void send() {
    Map<String, String> booksAfter = new TreeMap<>(deskOfBook);
    Map<String, Row> tradesAfter = new TreeMap<>(trades);
    Command.Builder command;
    if (random.nextInt(5) < 2) {
      String book = "B" + random.nextInt(6);
      String desk = List.of("A", "B", "C", "closed").get(random.nextInt(4));
      booksAfter.put(book, desk);
      command = loadBooks(book(book, desk));
    } else {
      List<LocalDate> days =
          random.ints(1 + random.nextInt(3), 0, 12).distinct().mapToObj(MON::plusDays).toList();
      List<Row> rows =
          days.stream()
              .map(day -> trade(day, "T", "B" + random.nextInt(6), random.nextInt(100)))
              .toList();
      rows.forEach(row -> tradesAfter.put(row.get("Day").toString(), row));
      command =
          Command.replace("trades")
              .scope(Scope.EMPTY.with("Day", new Scope.AnyOf(List.copyOf(days))))
              .rows(rows);
    }
    boolean breaksTheRule =
        tradesAfter.values().stream()
            .anyMatch(row -> "closed".equals(booksAfter.get(row.getString("Book"))));
    fails.put(nodes.getFirst().send(command), breaksTheRule);
    if (!breaksTheRule) {
      deskOfBook.putAll(booksAfter);
      trades.putAll(tradesAfter);
    }
  }

  /** Each day has one trade. */
  private List<Row> deskTotals() {
    return trades.values().stream()
        .map(
            row ->
                deskTotal(
                    row.getDate("Day"),
                    deskOfBook.getOrDefault(row.getString("Book"), "none"),
                    row.getDouble("Pv")))
        .toList();
  }
}
