package dev.loadline.bench.data;

import static dev.loadline.bench.data.ShapeColumn.Type.BOOLEAN;
import static dev.loadline.bench.data.ShapeColumn.Type.DATE;
import static dev.loadline.bench.data.ShapeColumn.Type.DOUBLE;
import static dev.loadline.bench.data.ShapeColumn.Type.DOUBLES;
import static dev.loadline.bench.data.ShapeColumn.Type.INT;
import static dev.loadline.bench.data.ShapeColumn.Type.LONG;
import static dev.loadline.bench.data.ShapeColumn.Type.MONEY;
import static dev.loadline.bench.data.ShapeColumn.Type.STRING;
import static dev.loadline.bench.data.ShapeColumn.Type.TIMESTAMP;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of the trades, and how their cells are drawn. */
public final class Shape {

  static final int BOOKS = 200;
  private static final int SCENARIOS = 250;
  private static final int COUNTERPARTIES = 5_000;
  private static final List<String> CURRENCIES = List.of("USD", "EUR", "GBP", "JPY", "CHF", "AUD");
  private static final List<String> ENTITIES = List.of("Zürich", "São Paulo", "Kraków", "London");
  private static final List<String> FIRMS =
      List.of("Crédit Côtier, S.A.", "Müller & Söhne", "\"Ørn\" Kapital", "Peña, Ibáñez y Cía");
  private static final List<String> REMARKS =
      List.of("révisé, à confirmer", "booked as \"indicative\"", "Übertrag", "約定済み", "rolled");

  /** 8 columns of plain text and numbers, with a two-part key. */
  public static final Shape TRADES = new Shape("trades", 2, 1, tradeFields());

  /** 30 columns, with quoted and accented text, nulls and a three-part key. */
  public static final Shape WIDE = new Shape("wide", 3, 1, wideFields());

  /**
   * The columns of {@link #TRADES} and a {@code double[]} of 250 values, in a tenth of the rows.
   */
  public static final Shape VECTORS = new Shape("vectors", 2, 10, vectorFields());

  private final String name;
  private final int weight;
  private final List<Field> fields;
  private final ShapeTable trades;

  private Shape(String name, int keyLength, int weight, List<Field> fields) {
    this.weight = weight;
    this.name = name;
    this.fields = fields;
    trades =
        new ShapeTable(
            "Trades",
            fields.stream().map(field -> new ShapeColumn(field.name(), field.type())).toList(),
            keyLength);
  }

  public String name() {
    return name;
  }

  /** Its rows in a day, where other shapes have so many. */
  public int rows(int usual) {
    return Math.max(Corrections.ROWS_A_COMMAND, usual / weight);
  }

  public ShapeTable trades() {
    return trades;
  }

  /** A trade's cells, which depend on the arguments alone. Its versions share only their key. */
  public List<@Nullable String> trade(LocalDate day, int id, int version) {
    long seed = (day.toEpochDay() << 48) ^ ((long) version << 31) ^ id;
    Draw draw = new Draw(day, id, new SplittableRandom(seed));
    List<@Nullable String> cells = new ArrayList<>(fields.size());
    for (Field field : fields) {
      cells.add(field.cell().apply(draw));
    }
    return cells;
  }

  private static List<Field> tradeFields() {
    return List.of(
        new Field("AsOfDate", DATE, draw -> draw.day().toString()),
        new Field("TradeId", STRING, draw -> "TRD-" + (100_000_000 + draw.id())),
        new Field("Book", STRING, draw -> "BOOK-" + draw.below(BOOKS)),
        new Field("Counterparty", STRING, draw -> "CPTY-" + draw.below(COUNTERPARTIES)),
        new Field("Currency", STRING, draw -> draw.oneOf(CURRENCIES)),
        new Field("Notional", MONEY, Draw::money),
        new Field("Pv", DOUBLE, Draw::measure),
        new Field("Quantity", INT, draw -> Integer.toString(1 + draw.below(9_999))));
  }

  private static List<Field> wideFields() {
    int entities = ENTITIES.size();
    List<Field> fields = new ArrayList<>(tradeFields());
    fields.set(1, new Field("TradeId", STRING, draw -> "TRD-" + draw.id() / entities));
    fields.add(1, new Field("Entity", STRING, draw -> ENTITIES.get(draw.id() % entities)));
    fields.addAll(
        List.of(
            new Field("LegalName", STRING, draw -> draw.oneOf(FIRMS) + " " + draw.below(1_250)),
            new Field("Remark", STRING, draw -> draw.below(3) == 0 ? null : draw.oneOf(REMARKS)),
            new Field("Trader", STRING, draw -> "Lefèvre, " + draw.below(400)),
            new Field("Venue", STRING, draw -> draw.oneOf(ENTITIES)),
            new Field("Isin", STRING, draw -> "XS" + (1_000_000_000 + draw.below(50_000))),
            new Field("Product", STRING, draw -> "Swap " + draw.below(30) + "Y"),
            new Field("SettleCurrency", STRING, draw -> draw.oneOf(CURRENCIES)),
            new Field("TradeDate", DATE, draw -> draw.day().minusDays(draw.below(900)).toString()),
            new Field("Maturity", DATE, draw -> draw.day().plusDays(draw.below(9_000)).toString()),
            new Field("BookedAt", TIMESTAMP, Draw::time),
            new Field("Cleared", BOOLEAN, draw -> Boolean.toString(draw.below(2) == 0)),
            new Field("OrderId", LONG, draw -> Long.toString(draw.random().nextLong(1L << 40))),
            new Field("Revision", INT, draw -> Integer.toString(draw.below(20))),
            new Field("Fee", MONEY, draw -> draw.below(2) == 0 ? null : draw.money()),
            new Field("Margin", MONEY, Draw::money),
            new Field("Accrued", MONEY, Draw::money)));
    for (String greek : List.of("Delta", "Gamma", "Vega", "Theta", "Rho")) {
      fields.add(new Field(greek, DOUBLE, Draw::measure));
    }
    return List.copyOf(fields);
  }

  private static List<Field> vectorFields() {
    List<Field> fields = new ArrayList<>(tradeFields());
    fields.add(new Field("Pnl", DOUBLES, Draw::scenarios));
    return List.copyOf(fields);
  }

  private record Field(String name, ShapeColumn.Type type, Function<Draw, @Nullable String> cell) {}

  private record Draw(LocalDate day, int id, SplittableRandom random) {

    int below(int bound) {
      return random.nextInt(bound);
    }

    String oneOf(List<String> choices) {
      return choices.get(below(choices.size()));
    }

    String money() {
      return BigDecimal.valueOf(random.nextLong(1, 10_000_000_000L), 2).toPlainString();
    }

    String measure() {
      return BigDecimal.valueOf(random.nextLong(-5_000_000_000L, 5_000_000_000L), 4)
          .toPlainString();
    }

    String scenarios() {
      return Stream.generate(this::measure)
          .limit(SCENARIOS)
          .collect(Collectors.joining(",", "[", "]"));
    }

    String time() {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
          day.atStartOfDay().plusSeconds(below(86_400)));
    }
  }
}
