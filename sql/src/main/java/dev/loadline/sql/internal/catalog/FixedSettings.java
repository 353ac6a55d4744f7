package dev.loadline.sql.internal.catalog;

import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;

/** Those of PostgreSQL's settings that are the same in every session. */
public final class FixedSettings {
  /** Clients choose their catalog queries by it. */
  static final String VERSION = "15.0";

  /** By their names, in any letter case. */
  public static final SortedMap<String, String> ALL = parse();

  private FixedSettings() {}

  private static SortedMap<String, String> parse() {
    SortedMap<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.put("server_version", VERSION);
    """
    client_encoding=UTF8
    DateStyle=ISO, MDY
    default_table_access_method=heap
    default_transaction_isolation=repeatable read
    default_transaction_read_only=on
    in_hot_standby=off
    integer_datetimes=on
    IntervalStyle=postgres
    is_superuser=off
    lc_collate=C
    max_identifier_length=63
    max_index_keys=32
    search_path=public
    server_encoding=UTF8
    server_version_num=150000
    standard_conforming_strings=on
    TimeZone=UTC
    transaction_isolation=repeatable read
    transaction_read_only=on
    """
        .lines()
        .map(line -> line.split("=", 2))
        .forEach(setting -> all.put(setting[0], setting[1]));
    return Collections.unmodifiableSortedMap(all);
  }
}
