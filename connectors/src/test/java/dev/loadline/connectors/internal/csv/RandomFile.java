package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A random table, written in a random dialect. Only quote, escape and comment are options. */
final class RandomFile {

  private static final List<String> PIECES =
      List.of(
          "a", "7", "é", "€", ",", ";", "\t", "|", "\"", "'", "\\", "#", "\n", "\r\n", "\r", " ");

  final List<String> fields;
  final List<List<String>> rows = new ArrayList<>();
  final List<Long> lines = new ArrayList<>();
  final CsvOptions options;
  final byte[] bytes;

  private final Random random;
  private final StringBuilder text = new StringBuilder();
  private final String delimiter;
  private final String quote;
  private final String end;
  private final String padding;
  private final boolean escapes;

  RandomFile(long seed) {
    random = new Random(seed);
    delimiter = oneOf(",", ";", "\t", "|");
    quote = oneOf("\"", "\"", "'");
    end = oneOf("\n", "\r\n", "\r");
    padding = oneOf("", "", " ");
    escapes = random.nextInt(3) == 0;
    String encoding = oneOf("UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252");
    boolean unicode = encoding.startsWith("UTF");
    boolean marked = unicode && random.nextBoolean();
    fields = IntStream.range(0, 2 + random.nextInt(5)).mapToObj(i -> "c" + i).toList();
    options =
        new CsvOptions(
            null,
            quote.charAt(0),
            false,
            escapes ? '\\' : null,
            '#',
            true,
            marked ? UTF_8 : Charset.forName(encoding),
            null,
            true,
            List.of(),
            TotalsPolicy.REJECT,
            TextFormat.DEFAULT);

    text.append(oneOf("", "", "sep=" + delimiter + end)).append(oneOf("", "Title" + end));
    writeRow(fields, this::cell, oneOf("", delimiter));
    String trailing = oneOf("", "", delimiter);
    for (int left = random.nextInt(8); left > 0; left--) {
      text.append(end).append(oneOf("", "", end, delimiter + end, "# \"note" + end));
      lines.add(text.toString().lines().count() + 1);
      rows.add(randomRow(unicode));
      writeRow(rows.getLast(), this::cell, trailing);
    }
    text.append(oneOf("", end)).insert(0, marked ? "\uFEFF" : "");
    bytes = text.toString().getBytes(Charset.forName(encoding));
  }

  private List<String> randomRow(boolean unicode) {
    List<String> row = new ArrayList<>(List.of("k" + rows.size() + (unicode ? "😀" : "")));
    while (row.size() < fields.size()) {
      String cell =
          random
              .ints(random.nextInt(6), 0, PIECES.size())
              .mapToObj(PIECES::get)
              .collect(Collectors.joining());
      row.add(random.nextInt(6) == 0 ? null : cell);
    }
    return row;
  }

  private void writeRow(List<String> row, Function<String, String> cell, String trailing) {
    text.append(row.stream().map(cell).collect(Collectors.joining(delimiter))).append(trailing);
  }

  private String cell(String value) {
    if (value == null) {
      return padding;
    }
    String escaped = escapes ? value.replace("\\", "\\\\") : value;
    boolean bare =
        value.matches("(?s)[^\\s\"'].*\\S")
            && !value.matches("(?s).*[\r\n].*")
            && random.nextBoolean();
    if (bare && (escapes || !value.contains(delimiter))) {
      return padding + escaped.replace(delimiter, "\\" + delimiter) + padding;
    }
    String inner = escaped.replace(quote, (escapes ? "\\" : quote) + quote);
    return padding + quote + inner + quote + padding;
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
