package dev.loadline.bench.contender;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.loadline.bench.data.CommandMix;
import dev.loadline.bench.data.Desks;
import dev.loadline.bench.data.JsonRows;
import dev.loadline.bench.data.ShapeTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Upserts a command's trades in Kafka Streams, keeps the derived tables, and answers. A stored key
 * or value is its cells with tabs between them, and a null is an empty cell.
 *
 * <p>It joins by a look-up in the store of books. That is quicker than a foreign-key join of
 * tables, which goes through two more Kafka topics and also follows changes to the books.
 */
@SuppressWarnings("NullAway.Init")
final class TotalsProcessor extends ContextualProcessor<byte[], byte[], byte[], String> {

  private static final String TAB = "\t";

  private static final String IDS = "Ids";
  private static final JsonRows BOOK_ROWS = new JsonRows(Desks.BOOKS);

  private final ShapeTable table;
  private final CommandMix mix;
  private final JsonRows rows;
  private final int book;
  private final int notional;
  private KeyValueStore<String, String> trades;
  private KeyValueStore<String, String> availability;
  private KeyValueStore<String, String> totals;
  private KeyValueStore<String, String> ids;
  private KeyValueStore<String, String> books;
  private KeyValueStore<String, String> deskTotals;

  TotalsProcessor(ShapeTable table, CommandMix mix) {
    this.mix = mix;
    this.table = table;
    rows = new JsonRows(table);
    book = table.indexOf("Book") - table.keyLength();
    notional = table.indexOf("Notional") - table.keyLength();
  }

  static List<String> stores(ShapeTable table, CommandMix mix) {
    List<String> stores =
        new ArrayList<>(
            List.of(table.name(), ShapeTable.AVAILABILITY.name(), ShapeTable.BOOK_TOTALS.name()));
    if (mix.ids()) {
      stores.add(IDS);
    }
    if (mix.join()) {
      stores.addAll(List.of(Desks.BOOKS.name(), Desks.TOTALS.name()));
    }
    return stores;
  }

  static List<@Nullable String> cells(String key, String value) {
    List<@Nullable String> cells = new ArrayList<>();
    for (String cell : (key + TAB + value).split(TAB, -1)) {
      cells.add(cell.isEmpty() ? null : cell);
    }
    return cells;
  }

  @Override
  public void init(ProcessorContext<byte[], String> context) {
    super.init(context);
    trades = context.getStateStore(table.name());
    availability = context.getStateStore(ShapeTable.AVAILABILITY.name());
    totals = context.getStateStore(ShapeTable.BOOK_TOTALS.name());
    if (mix.ids()) {
      ids = context.getStateStore(IDS);
    }
    if (mix.join()) {
      books = context.getStateStore(Desks.BOOKS.name());
      deskTotals = context.getStateStore(Desks.TOTALS.name());
    }
  }

  @Override
  public void process(Record<byte[], byte[]> command) {
    try (JsonParser json = JsonRows.JSON.createParser(command.value())) {
      if (mix.equals(CommandMix.BARE_ROWS)) {
        json.nextToken();
        upsert(rows.row(json));
        return;
      }
      run(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    context().forward(command.withValue("OK"));
  }

  /** A command's id comes before its topics, and those before its rows. */
  private void run(JsonParser json) throws IOException {
    boolean ofBooks = false;
    json.nextToken();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      switch (name) {
        case "id" -> {
          if (ids.putIfAbsent(json.getText(), "OK") != null) {
            return;
          }
        }
        case "topics" -> {
          while (json.nextToken() != JsonToken.END_ARRAY) {
            ofBooks = json.getText().equals(Desks.TOPIC);
          }
        }
        case "rows" -> {
          while (json.nextToken() == JsonToken.START_OBJECT) {
            if (ofBooks) {
              List<@Nullable String> cells = BOOK_ROWS.row(json);
              books.put(cells.getFirst(), cells.getLast());
            } else {
              upsert(rows.row(json));
            }
          }
        }
        default -> json.skipChildren();
      }
    }
  }

  private void upsert(List<@Nullable String> trade) {
    String day = Objects.requireNonNull(trade.getFirst());
    String key = join(trade.subList(0, table.keyLength()));
    String value = join(trade.subList(table.keyLength(), trade.size()));
    String old = trades.get(key);
    trades.put(key, value);
    if (old == null) {
      availability.putIfAbsent(day, "");
    } else {
      addToTotals(day, old, -1);
    }
    addToTotals(day, value, 1);
  }

  private void addToTotals(String day, String trade, int sign) {
    String[] cells = trade.split(TAB, notional + 2);
    BigDecimal amount = new BigDecimal(cells[notional]);
    add(totals, day + TAB + cells[book], amount, sign);
    String desk = mix.join() ? books.get(cells[book]) : null;
    if (desk != null) {
      add(deskTotals, day + TAB + desk, amount, sign);
    }
  }

  private static void add(
      KeyValueStore<String, String> totals, String key, BigDecimal amount, int sign) {
    String[] total = Objects.requireNonNullElse(totals.get(key), "0\t0").split(TAB, 2);
    long count = Long.parseLong(total[0]) + sign;
    BigDecimal sum = new BigDecimal(total[1]).add(sign < 0 ? amount.negate() : amount);
    if (count == 0) {
      totals.delete(key);
    } else {
      totals.put(key, count + TAB + sum.toPlainString());
    }
  }

  private static String join(List<@Nullable String> cells) {
    StringJoiner text = new StringJoiner(TAB);
    for (String cell : cells) {
      text.add(cell == null ? "" : cell);
    }
    return text.toString();
  }
}
