package dev.loadline.bench.data;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A query's rows in order, as text. A null is "null". */
public record QueryAnswer(List<List<String>> rows) {

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  /**
   * The first difference, in words. Numbers may differ by a billionth of their size, since systems
   * add doubles and round quotients differently, and by {@code slack}.
   */
  public Optional<String> differenceFrom(QueryAnswer right, double slack) {
    if (rows.size() != right.rows.size()) {
      return Optional.of("%d rows, where %d are right".formatted(rows.size(), right.rows.size()));
    }
    for (int i = 0; i < rows.size(); i++) {
      List<String> row = rows.get(i);
      List<String> due = right.rows.get(i);
      boolean isSame = row.size() == due.size();
      for (int column = 0; isSame && column < row.size(); column++) {
        isSame = isSame(row.get(column), due.get(column), slack);
      }
      if (!isSame) {
        return Optional.of("row %d is %s, where %s is right".formatted(i + 1, row, due));
      }
    }
    return Optional.empty();
  }

  private static boolean isSame(String cell, String due, double slack) {
    if (!NUMBER.matcher(cell).matches() || !NUMBER.matcher(due).matches()) {
      return cell.strip().equals(due.strip());
    }
    double gap = new BigDecimal(cell).subtract(new BigDecimal(due)).abs().doubleValue();
    return gap <= slack + 1e-9 * Math.abs(Double.parseDouble(due));
  }
}
