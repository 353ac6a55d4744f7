package dev.loadline.bench.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one read saw of a day, on one snapshot.
 *
 * @param inputs by book, as the read summed them from Trades
 * @param derived by book, as Totals has them
 */
record DayObservation(
    Map<String, BookTotal> inputs, Map<String, BookTotal> derived, long runs, long chain) {

  /** Their rows together make an observation. */
  static List<String> queries(LocalDate day) {
    String where = " WHERE Day = '" + day + "'";
    return List.of(
        "SELECT 'Trades' AS Origin, Book, count(*) AS A, sum(Amount) AS B FROM Trades"
            + where
            + " GROUP BY Book",
        "SELECT 'Totals' AS Origin, Book, Trades AS A, Amount AS B FROM Totals" + where,
        "SELECT 'Tally' AS Origin, '' AS Book, Runs AS A, Chain AS B FROM Tally" + where);
  }

  static DayObservation of(JsonNode answer) {
    Map<String, BookTotal> inputs = new TreeMap<>();
    Map<String, BookTotal> derived = new TreeMap<>();
    long runs = 0;
    long chain = 0;
    for (JsonNode row : answer.required("rows")) {
      String book = row.required("Book").asText();
      long a = row.required("A").asLong();
      long b = row.required("B").asLong();
      switch (row.required("Origin").asText()) {
        case "Trades" -> inputs.merge(book, new BookTotal(a, b), BookTotal::plus);
        case "Totals" -> derived.merge(book, new BookTotal(a, b), BookTotal::plus);
        default -> {
          runs += a;
          chain += b;
        }
      }
    }
    return new DayObservation(inputs, derived, runs, chain);
  }
}
