package dev.loadline.app.internal.config;

import dev.loadline.processor.dataset.Channel;
import dev.loadline.processor.trigger.RowTrigger;
import dev.loadline.sql.SqlException;
import dev.loadline.sql.SqlExpressions;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import dev.loadline.store.internal.value.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the SQL expressions on one table. Make one only where there are any: it loads Calcite. */
final class ExpressionReader {

  private final Table table;
  private final SqlExpressions sql;

  ExpressionReader(Table table, Map<String, ColumnType> scopeKeys) {
    this.table = table;
    this.sql = SqlExpressions.on(table).withScopeKeys(scopeKeys);
  }

  void calculate(Setting columns, Channel.Builder channel) {
    for (Setting column : columns.entries()) {
      column
          .read(entry -> compile(entry, text -> sql.calculator(entry.key(), text)))
          .ifPresent(calculator -> channel.calculate(column.key(), calculator));
    }
  }

  void where(Setting condition, Channel.Builder channel) {
    channel.where(compile(condition, sql::filter));
  }

  void deleteWhere(Setting condition, Channel.Builder channel) {
    channel.deleteWhere(compile(condition, sql::filter));
  }

  void unload(Setting condition, Channel.Builder channel) {
    String word = Names.fold(condition.text());
    if (word.matches("[a-z]*")
        && Stream.concat(table.columnNames().stream(), Stream.of("true", "false"))
            .noneMatch(name -> Names.fold(name).equals(word))) {
      throw condition.wrongText("scope, all, none or a condition");
    }
    channel.unload(compile(condition, sql::unload));
  }

  /** Each expression is first tried alone, so that each mistake gets its own line. */
  RowTrigger onWrite(List<Setting> columns) {
    Map<String, String> sound = new LinkedHashMap<>();
    for (Setting column : columns) {
      column
          .read(entry -> compile(entry, text -> sql.onWrite(Map.of(entry.key(), text))))
          .ifPresent(alone -> sound.put(column.key(), column.text()));
    }
    return sql.onWrite(sound);
  }

  static <T> T compile(Setting setting, Function<String, T> compiler) {
    String text = setting.text();
    try {
      return compiler.apply(text);
    } catch (SqlException e) {
      String place = e.position().map(position -> ", at " + describe(position, text)).orElse("");
      throw setting.mistake("In %s%s: %s".formatted(Names.quote(text.strip()), place, e.reason()));
    }
  }

  private static String describe(SqlException.Position position, String text) {
    return (text.lines().count() > 1 ? "line " + position.line() + ", " : "")
        + ("character " + position.column());
  }
}
