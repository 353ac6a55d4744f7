package dev.loadline.it.oracle;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The forms of random expressions, in {@link TwoDialects}, each after the type of its result.
 *
 * <p>{@code {INT}} stands for an expression of that type, and {@code $1} for the first such
 * expression again. {@code T} is the result's type, {@code U} any one type, and {@code N} any
 * number. {@code {'U}} is a literal, {@code {a|b}} one of the words, and {@code {?}} the place of a
 * FILTER or an OVER. No form fails on any row, since engines evaluate in orders of their own.
 */
final class Forms {

  static final Map<SampleType, List<String>> SCALARS =
      parse(
          """
          T CASE WHEN {BOOL} THEN {T} ELSE {T} END
          T CASE {U} WHEN {U} THEN {T} WHEN {U} THEN {T} END
          T coalesce({T}, {T})
          T nullif({T}, {T})
          T ⟦CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN ⟧{greatest|least}({T}, {T})⟦ END⟧
          INT ({INT} {+|-} {INT})
          INT ({INT} {*|/|%} {2|3|(-2)})
          INT CASE WHEN {INT} <> 0 THEN 10 / $1 END
          INT ({INT} {/|%} nullif({INT}, 0))
          INT {abs|-}({INT})
          INT CAST({DECIMAL} AS INTEGER)
          INT CAST({LONG} % 1000 AS INTEGER)
          INT {length|char_length}({TEXT})
          INT position(concat({TEXT}) IN concat({TEXT}))
          INT cardinality({VECTOR})
          INT strpos({TEXT}, {TEXT})
          INT ({DATE} - {DATE})
          INT ({INT} + {DECIMAL}::int)
          LONG ({LONG} {+|-} {INT})
          LONG ({LONG} {*|/|%} {2|7})
          LONG CAST({INT} AS BIGINT)
          LONG coalesce({INT}, {LONG})
          LONG extract({YEAR|MONTH|DAY|QUARTER|WEEK|DOY} FROM {DATE})⟦::bigint⟧
          LONG extract({YEAR|DAY|HOUR|MINUTE} FROM {TIME})⟦::bigint⟧
          DECIMAL ({DECIMAL} {+|-} {DECIMAL})
          DECIMAL ({DECIMAL} {+|*} ({INT} % 10))
          DECIMAL round({DECIMAL} * {'DECIMAL}, 2)
          DECIMAL round(⟦round(⟧{DECIMAL}⟦::numeric(60,30)⟧ / nullif({DECIMAL}, 0)⟦, 12)⟧, 2)
          DECIMAL {abs|-|floor|ceil|round|sign}({DECIMAL})
          DECIMAL CAST({LONG} AS DECIMAL(20,2))
          DECIMAL CASE WHEN {BOOL} THEN {INT} ELSE {DECIMAL} END
          DECIMAL trunc({DECIMAL}{|, 1})
          DOUBLE ({DOUBLE} {+|-} {DOUBLE})
          DOUBLE date_part({'dow'|'doy'|'month'|'hour'|'isodow'}, {TIME})
          DOUBLE {INT}::float8
          DOUBLE ({DOUBLE} {*|/} {2|4})
          DOUBLE ({DOUBLE} * ({INT} % 10))
          DOUBLE {abs|-|floor|ceil}({DOUBLE})
          DOUBLE CAST({INT} AS DOUBLE PRECISION)
          DOUBLE ⟦(⟧{VECTOR}⟦)⟧[{1|2|3|4}]
          TEXT ({TEXT} || {TEXT})
          TEXT concat({TEXT}, {TEXT})
          TEXT {trim|ltrim|rtrim}({TEXT})
          TEXT substring({TEXT} FROM {1|2|0} FOR {1|2|0})
          TEXT {left|right}({TEXT}, {1|2|0})
          TEXT replace({TEXT}, {TEXT}, {TEXT})
          TEXT {lpad|rpad}({TEXT}, {3|1}, 'xy')
          TEXT CAST({INT} AS VARCHAR)
          TEXT substr({TEXT}, {1|2|0}{|, 1})
          TEXT concat_ws('-', {TEXT}, {INT})
          TEXT {md5|reverse}({TEXT})
          TEXT to_char({TIME}, {'YYYY-MM'|'DD Mon YY HH24:MI'|'IYYY IW'})
          TEXT CAST({DATE} AS VARCHAR)
          BOOL ({U} {=|<>|<|<=|>|>=} {U})
          BOOL ({U} {=|<>|<|<=|>|>=} {'U})
          BOOL ({INT} {=|<>|<|<=|>|>=} {INT})
          BOOL ({INT} {=|<|>} {'INT})
          BOOL ({N} {=|<>|<|>=} {N})
          BOOL ({BOOL} AND {BOOL})
          BOOL ({BOOL} OR {BOOL})
          BOOL (({BOOL} AND {BOOL}) OR ($1 AND {BOOL}))
          BOOL (NOT {BOOL})
          BOOL ({BOOL} IS {TRUE|FALSE|NOT TRUE|NOT FALSE})
          BOOL ({U} IS {NULL|NOT NULL})
          BOOL ({U} IS {DISTINCT|NOT DISTINCT} FROM {U})
          BOOL ({U} {BETWEEN|NOT BETWEEN} {U} AND {U})
          BOOL ({U} {IN|NOT IN} ({'U}, {'U}, {U}))
          BOOL ({TEXT} {LIKE|NOT LIKE|ILIKE} {'a%'|'%b%'|'_'|''})
          BOOL ({DATE} {=|<|>=} {'2026-01-31'|'2026-02-01'})
          BOOL ({DATE} {=|<|>=} {TIME})
          BOOL ({TEXT} {~|!~|~*} {'^a'|'b$'|'^.?$'})
          BOOL ({INT} {= ANY|<> ALL|< ANY}(ARRAY[1, {2|NULL}, 4]))
          DATE ({DATE} {+|-} {1|30})
          TIME date_trunc({'day'|'week'|'month'|'quarter'|'hour'}, {TIME})
          TIME ({TIME} + interval {'7 days'|'1 month 2 hours'})
          TIME ({INSTANT} AT TIME ZONE {'Europe/London'|'Asia/Tokyo'})
          DATE ⟦(⟧({DATE} {+|-} INTERVAL '1' {DAY|MONTH|YEAR})⟦::date)⟧
          DATE CAST({TIME} AS DATE)
          DATE CAST({INSTANT} AS DATE)
          TIME ({TIME} {+|-} INTERVAL '1' {DAY|HOUR|MONTH|SECOND})
          TIME CAST({DATE} AS TIMESTAMP)
          TIME CAST({INSTANT} AS TIMESTAMP)
          INSTANT ({INSTANT} {+|-} INTERVAL '90' MINUTE)
          """);

  /** A mean or a deviation is cut to a multiple of 1/64, which can be added and compared. */
  static final Map<SampleType, List<String>> AGGREGATES =
      parse(
          """
          LONG count(*){?}
          LONG count({|DISTINCT }{U}){?}
          LONG sum({|DISTINCT }{INT}){?}⟦::bigint⟧
          LONG sum({LONG}){?}⟦::bigint⟧
          DECIMAL sum({|DISTINCT }{DECIMAL}){?}
          DECIMAL round(⟦round(⟧avg({DECIMAL}⟦::numeric(60,30)⟧){?}⟦, 12)⟧, 2)
          DOUBLE sum({|DISTINCT }{DOUBLE}){?}
          DOUBLE (floor(avg({|DISTINCT }{INT}⟦::float8⟧){?} * 64) / 64)
          DOUBLE (floor(avg({DOUBLE}){?} * 64) / 64)
          DOUBLE (floor({stddev_pop|stddev_samp|var_pop|var_samp}({INT} % 10){?}⟦::float8⟧ * 64 + 0.1234567) / 64)
          BOOL {bool_and|bool_or}({BOOL}){?}
          DOUBLE percentile_cont({0.5|0.25}) WITHIN GROUP (ORDER BY {INT}){?}
          INT percentile_disc({0.5|0.25|1}) WITHIN GROUP (ORDER BY {INT}{| DESC}){?}
          TEXT string_agg({TEXT}, ',' ORDER BY $1 || ''{| DESC}){?}
          T {min|max}({T}){?}
          """);

  private Forms() {}

  private static Map<SampleType, List<String>> parse(String lines) {
    Map<SampleType, List<String>> forms = new EnumMap<>(SampleType.class);
    for (SampleType type : SampleType.values()) {
      List<String> ofType = new ArrayList<>();
      for (String line : lines.lines().toList()) {
        String[] parts = line.split(" ", 2);
        // PostgreSQL has no least or greatest of booleans.
        boolean isAny = parts[0].equals("T") && !(type == SampleType.BOOL && line.contains("min|"));
        if (isAny || parts[0].equals(type.name())) {
          ofType.add(parts[1]);
        }
      }
      forms.put(type, ofType);
    }
    return forms;
  }
}
