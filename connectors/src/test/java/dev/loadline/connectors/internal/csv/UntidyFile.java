package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.source.TextFormat;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** Files in one random dialect, for one random table: mostly clean, with every kind of oddity. */
final class UntidyFile {
  static final String DAY = "2026-01-05";

  /** For each type, a usual cell first, and then odd ones. */
  private static final Map<String, List<String>> CELLS =
      new TreeMap<>(
          Map.of(
              "string",
              cells(
                  "EQ~Zürich~約定~😀~a\"b~a,b~a;b~a\nb~a\r\nb~a\rb~ x ~\u00a0x~x\u3000~\\~\\\"~NA~\0~'"
                      + "x".repeat(200)),
              "int",
              cells(
                  "42~-7~+7~007~-0~2147483647~2147483648~-2147483648~1.0~1.5~1,000~1.000~1e3~-~5."),
              "long",
              cells(
                  "1099511627776~-999999999999999999~9223372036854775807~9223372036854775808~12-"),
              "decimal(8,2)",
              cells(
                  "12.50~-0.5~.5~5.~.~1,5~1.234~1,234~1.2300~999999.99~1000000~0000001.5~1.2.3~(5)"),
              "decimal(30,4)",
              cells("7~-1.25~99999999999999.9999~999999999999999~12345678901234567890.5"),
              "double",
              cells(
                  "-1.25~-0~-0.0~0.1~1.234~1,5~0.30000000000000004~9007199254740993~1e-7~NaN~-999"),
              "boolean",
              cells("true~FALSE~1~n~maybe"),
              "date",
              cells(
                  "2024-02-29~2023-02-29~0000-01-01~2026-13-01~2026-1-5~20260105~13/04/2026"
                      + "~03/04/2026~04/13/2026~2026-01-0x~20x6-01-05~2026/01/05"),
              "timestamp",
              cells(
                  "2026-01-05T17:30:59~2026-01-05 00:00:00~2026-01-05T24:00:00~2026-01-05T23:59:60"
                      + "~2026-01-05T17:30:00.5~2026-01-05T17:30:00Z~2026-01-05x17:30:00"),
              "instant",
              cells(
                  "2026-01-05T17:30:00Z~2026-01-05 17:30:00Z~2026-01-05T17:30:00+01~2026-01-05T17:30:00")));

  private static final List<String> ODD_KEYS =
      cells("k1~Total~sum:~SUBTOTAL~---~-5~Id~#k~\uFEFFk~~é~\u001a");

  final Table table;
  final CsvOptions options;

  private final Random random;
  private final String delimiter;
  private final List<String> names = new ArrayList<>(List.of("Id", "Day"));
  private final List<List<String>> choices = new ArrayList<>();
  private int oddOneIn;

  UntidyFile(Random random) {
    this.random = random;
    Table.Builder builder =
        Table.named("T").column("Id", ColumnType.STRING).column("Day", ColumnType.DATE);
    choices.add(ODD_KEYS);
    choices.add(cells(DAY + "~" + DAY + " ~20260105~2026-01-06"));
    CELLS.forEach(
        (type, cells) -> {
          if (random.nextInt(3) > 0) {
            names.add("C" + names.size());
            choices.add(cells);
            builder.column(names.getLast(), ColumnType.parse(type));
          }
        });
    if (names.size() > 2 && random.nextBoolean()) {
      builder.notNull("C2");
    }
    table = builder.key("Id", "Day").partitionBy("Day").build();
    names.add("Extra");
    choices.add(CELLS.get("string"));
    delimiter = oneOf(List.of(",", ",", ";", "\t"));
    options =
        new CsvOptions(
            delimiter.charAt(0),
            random.nextInt(8) == 0 ? null : '"',
            false,
            random.nextInt(4) == 0 ? '\\' : null,
            random.nextBoolean() ? '#' : null,
            random.nextInt(3) > 0,
            random.nextInt(6) == 0 ? Charset.forName("windows-1252") : UTF_8,
            null,
            true,
            List.of(),
            oneOf(List.of(TotalsPolicy.values())),
            random.nextBoolean()
                ? TextFormat.DEFAULT
                : TextFormat.DEFAULT.withNullMarkers(List.of("NA", "-999")));
  }

  byte[] next() {
    oddOneIn = oneOf(List.of(15, 60, 300));
    String trailing = random.nextInt(5) == 0 ? delimiter : "";
    String end = oneOf(List.of("\n", "\n", "\r\n"));
    StringBuilder text = new StringBuilder(isOdd() ? "\uFEFF" : "");
    text.append(String.join(delimiter, names)).append(end);
    for (int row = 0; row < 60; row++) {
      text.append(isOdd() ? oddLine() : row(row) + trailing);
      text.append(isOdd() ? oneOf(List.of("\r", "\n", "\r\n")) : end);
    }
    text.append(
        isOdd() ? oneOf(List.of(row(60), "\u001a", "\0", "Total" + delimiter + "5\n")) : "");
    byte[] bytes = text.toString().getBytes(options.encoding());
    if (random.nextInt(12) == 0) {
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
    }
    return bytes;
  }

  private String row(int number) {
    List<String> cells = new ArrayList<>();
    for (List<String> choice : choices) {
      boolean odd = isOdd() && (cells.size() != 1 || random.nextInt(10) == 0);
      String usual = cells.isEmpty() ? "k" + number : choice.getFirst();
      cells.add(written(odd ? (random.nextInt(8) == 0 ? "" : oneOf(choice)) : usual));
    }
    return String.join(delimiter, cells);
  }

  private String written(String value) {
    boolean quoted = value.matches("(?s).*[\",;\r\n].*") ? !isOdd() : random.nextInt(10) == 0;
    String cell =
        quoted && options.quote() != null ? '"' + value.replace("\"", "\"\"") + '"' : value;
    return random.nextInt(3 * oddOneIn) == 0 ? " " + cell + " " : cell;
  }

  private String oddLine() {
    return oneOf(
        List.of(
            "",
            "# a comment",
            "-----",
            delimiter.repeat(names.size() - 1),
            String.join(delimiter, Collections.nCopies(names.size(), "\u00a0")),
            String.join(delimiter, Collections.nCopies(names.size(), "---")),
            String.join(delimiter, names),
            row(99) + delimiter + "more",
            "k" + delimiter + DAY));
  }

  private boolean isOdd() {
    return random.nextInt(oddOneIn) == 0;
  }

  private <T> T oneOf(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }

  private static List<String> cells(String betweenTildes) {
    return List.of(betweenTildes.split("~", -1));
  }
}
