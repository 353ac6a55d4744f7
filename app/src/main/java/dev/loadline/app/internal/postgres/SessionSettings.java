package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.protocol.QueryLimits;
import dev.loadline.sql.internal.catalog.FixedSettings;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.store.internal.value.Names;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What SET and SHOW work on. A setting that would change an answer, and is not heeded, is refused.
 */
final class SessionSettings {

  private static final String TIME_LIMIT = "statement_timeout";
  private static final String ROW_LIMIT = "loadline.max_rows";
  private static final String IDLE_LIMIT = "idle_in_transaction_session_timeout";
  private static final String APPLICATION = "application_name";

  private static final Duration LONGEST_IDLE = Duration.ofMinutes(10);
  private static final int MOST_SETTINGS = 100;
  private static final int LONGEST_TEXT = 1000;

  private static final Pattern OPTION = Pattern.compile("(?:-c\\s*|--)([^\\s=]+)=(\\S*)");
  private static final Pattern TIME = Pattern.compile("(\\d{1,9})\\s*(ms|s|min|h|)");

  /**
   * The values that mean what a fixed setting does. Any isolation level gets one state, and no
   * transaction can write.
   */
  private static final Map<String, String> SAME_AS_FIXED =
      Map.of(
          "client_encoding",
          "utf-?8|unicode",
          "datestyle",
          "iso.*",
          "timezone",
          "(etc/)?(utc|gmt|z)|[+-]?0+(:00)?|local",
          "search_path",
          ".*\\bpublic\\b.*",
          "default_transaction_isolation",
          ".*",
          "transaction_isolation",
          ".*",
          "default_transaction_read_only",
          ".*",
          "transaction_read_only",
          ".*",
          "intervalstyle",
          ".*");

  private static final List<String> REPORTED =
      List.of(
          "server_version",
          "server_encoding",
          "client_encoding",
          "DateStyle",
          "IntervalStyle",
          "TimeZone",
          "integer_datetimes",
          "standard_conforming_strings",
          "is_superuser",
          "default_transaction_read_only",
          "in_hot_standby",
          APPLICATION);

  private final Map<String, String> initial;
  private Map<String, String> values =
      Map.of(
          TIME_LIMIT,
          QueryLimits.DEFAULT.time().toSeconds() + "s",
          ROW_LIMIT,
          Long.toString(QueryLimits.DEFAULT.rows()),
          IDLE_LIMIT,
          "5min",
          APPLICATION,
          "");
  private QueryLimits limits = QueryLimits.DEFAULT;
  private Duration idleLimit = Duration.ZERO;

  /** A client is told the fixed settings, whatever it proposes at the start. */
  SessionSettings(Map<String, String> startup) {
    restore(values);
    Map<String, String> wishes = new LinkedHashMap<>(startup);
    OPTION
        .matcher(startup.getOrDefault("options", ""))
        .results()
        .forEach(option -> wishes.put(option.group(1), option.group(2)));
    wishes
        .keySet()
        .removeIf(
            name ->
                FixedSettings.ALL.containsKey(name)
                    || Set.of("user", "database", "options").contains(name));
    wishes.forEach(this::set);
    initial = values;
  }

  QueryLimits limits() {
    return limits;
  }

  Duration idleLimit() {
    return idleLimit;
  }

  void report(BackendMessages out) {
    REPORTED.forEach(name -> out.parameterStatus(name, get(name)));
  }

  String get(String name) {
    return Optional.ofNullable(FixedSettings.ALL.get(name))
        .or(() -> Optional.ofNullable(values.get(Names.fold(name))))
        .orElseThrow(
            () ->
                Failures.of(
                    SqlState.UNDEFINED_OBJECT, "There is no setting %s.", Names.quote(name)));
  }

  void set(String written, String value) {
    String name = Names.fold(written);
    String fixed = FixedSettings.ALL.get(name);
    if (fixed != null) {
      if (!value.equalsIgnoreCase(fixed)
          && !Names.fold(value).matches(SAME_AS_FIXED.getOrDefault(name, ""))) {
        throw Failures.of(SqlState.FEATURE_NOT_SUPPORTED, "%s is always %s here.", written, fixed);
      }
    } else if (name.startsWith("loadline.") && !values.containsKey(name)) {
      throw Failures.of(
          SqlState.UNDEFINED_OBJECT,
          "There is no setting %s. There is %s.",
          Names.quote(written),
          ROW_LIMIT);
    } else if (values.size() >= MOST_SETTINGS || name.length() + value.length() > LONGEST_TEXT) {
      throw Failures.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "A session has at most %s settings, of %s characters each.",
          MOST_SETTINGS,
          LONGEST_TEXT);
    } else {
      Map<String, String> changed = new HashMap<>(values);
      changed.put(name, value);
      restore(changed);
    }
  }

  /** With no name, all of them. */
  void reset(Optional<String> name) {
    restore(name.map(one -> with(initial, one)).orElse(initial));
  }

  /** The present values, but one as it is among others. */
  Map<String, String> with(Map<String, String> others, String name) {
    Map<String, String> changed = new HashMap<>(values);
    changed.compute(Names.fold(name), (key, old) -> others.get(key));
    return changed;
  }

  /** Nothing changes it. */
  Map<String, String> all() {
    return values;
  }

  void restore(Map<String, String> all) {
    String rows = all.getOrDefault(ROW_LIMIT, "");
    if (!rows.matches("\\d{1,18}")) {
      throw Failures.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "%s is a number of rows, and not %s.",
          ROW_LIMIT,
          Names.quote(rows));
    }
    Duration idle = time(all, IDLE_LIMIT, LONGEST_IDLE);
    try {
      limits = new QueryLimits(time(all, TIME_LIMIT, QueryLimits.LONGEST), Long.parseLong(rows));
    } catch (IllegalArgumentException e) {
      throw Failures.of(e, SqlState.INVALID_PARAMETER_VALUE);
    }
    idleLimit = idle;
    values = all;
  }

  /** Zero asks for no limit, and gets the longest. */
  private static Duration time(Map<String, String> all, String name, Duration longest) {
    String text = all.getOrDefault(name, "");
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      throw Failures.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "%s is a time such as '90s' or '5min', and not %s.",
          name,
          Names.quote(text));
    }
    Duration asked =
        Duration.of(
            Long.parseLong(time.group(1)),
            switch (time.group(2)) {
              case "s" -> ChronoUnit.SECONDS;
              case "min" -> ChronoUnit.MINUTES;
              case "h" -> ChronoUnit.HOURS;
              default -> ChronoUnit.MILLIS;
            });
    return asked.isZero() || asked.compareTo(longest) > 0 ? longest : asked;
  }
}
