package dev.loadline.sql.internal.plan;

import java.util.Map;
import java.util.stream.Collectors;

/** Other names that PostgreSQL and DuckDB have for functions. */
final class Synonyms {

  /** Each line has a function's name, and then its synonyms. */
  private static final Map<String, String> NAMES =
      """
      ARG_MAX MAX_BY ARGMAX
      ARG_MIN MIN_BY ARGMIN
      ARRAY_AGG LIST
      ARRAY_LENGTH ARRAY_UPPER
      AVG MEAN
      COALESCE IFNULL NVL
      DATE_DIFF DATEDIFF
      DATE_PART DATEPART
      LENGTH LEN
      PERCENTILE_CONT QUANTILE_CONT
      PERCENTILE_DISC QUANTILE_DISC
      POWER POW
      STRING_TO_ARRAY STRING_SPLIT
      STRPOS INSTR
      SUBSTRING SUBSTR
      TRUNCATE TRUNC
      """
          .lines()
          .map(line -> line.split(" ", -1))
          .<Map.Entry<String, String>>mapMulti(
              (names, entries) -> {
                for (int i = 1; i < names.length; i++) {
                  entries.accept(Map.entry(names[i], names[0]));
                }
              })
          .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private Synonyms() {}

  /** The name by which the rest of the module knows the function. Both are in upper case. */
  static String of(String name) {
    return NAMES.getOrDefault(name, name);
  }
}
