package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest extends InFolder {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          segments: many            | segments must be a whole number, but is "many".
          segments: 3               | segments is 3, but must be a power of two from 1 to 256.
          segments:                 | segments must hold one value, but is empty.
          http: 8470                | http must hold keys with values, but is one value.
          http: {port: 65536}       | port must be a whole number from 0 to 65535, but is "65536".
          dataDir: ""               | dataDir must be a folder, but is "".
          rememberIds: 30           | rememberIds must be a length of time, such as 500ms, 5s, 2m, 2h or 30d, but is "30".
          rememberIds: 0s           | Ids must be remembered for more than no time.
          rememberIds: 99999999999d | rememberIds must be at most 36500d, but is "99999999999d".
          topics: [a]               | topics must hold keys with values, but is a list.
          aliases: {eod: []}        | Alias eod names no topic.
          aliases: {eod: [eod]}     | Alias eod contains itself.
          """)
  void aWrongTopLevelValue(String line, String message) {
    assertThat(problems(START + line)).containsExactly("5: " + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          T: {key: [A]}                                        | T needs the key "columns".
          T: {columns: {A: int}}                               | Table T needs a key: the columns that tell its rows apart.
          T: {columns: {Abc: int}, key: [abc]}                 | There is no column "abc". Did you mean "Abc"?
          T: {columns: {A: int, B: int}, key: A, partitionBy: B} | Table T is partitioned by B, which must be one of its key columns.
          T: {columns: {A: int}, key: A, changes: yes}         | changes must be true or false, but is "yes".
          trades: {columns: {A: int}, key: A}                  | Table trades differs from another only in letter case.
          """)
  void aWrongTable(String table, String message) {
    assertThat(problems(START + "  " + table)).containsExactly("5: " + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          table: Trades                                         | t needs one of the keys csv, jsonl, parquet, xlsx, jdbc, kafka or inline.
          table: Trades, inline: {}, csv: {path: a}             | t has both inline and csv. Keep one.
          table: Trades, inline: true                           | inline takes no settings. Write inline: {}
          table: Trades, inline: {}, require: {marker: a}       | require names files, and an inline topic has none.
          table: Trades, csv: {}                                | csv needs the key "path".
          table: Trades, csv: {path: a}, require: {}            | require needs one of the keys marker, files or manifest.
          table: Trades, csv: {path: a, delimiter: ";;"}        | delimiter must be one character, but is ";;".
          table: Trades, csv: {path: a, encoding: klingon}      | encoding must be a character set, such as UTF-8 or windows-1252, but is "klingon".
          table: Trades, csv: {path: a, timeZone: Rome}         | timeZone must be a time zone, such as Europe/Rome, UTC or +01:00, but is "Rome".
          table: Trades, csv: {path: a, decimalMark: x}         | decimalMark is "." or ",", not "x".
          inline: {}                                            | t needs one of the keys table or channels.
          inline: {}, channels: []                              | Topic t feeds no table. Give it a table or channels.
          inline: {}, channels: [Trades]                        | There is no channel "Trades" under the top-level key channels.
          inline: {}, channels: [{table: Days, unload: some}]   | unload must be scope, all, none or a condition, but is "some".
          inline: {}, table: Trades, duplicates: first          | duplicates must be fail or last, but is "first".
          inline: {}, table: Trades, maxRejects: -1             | maxRejects lies between 0 and 100000.
          inline: {}, table: Trades, expect: {maxShrink: 0.2}   | maxShrink is a percentage, such as "20%".
          inline: {}, table: Trades, optionalColumns: [Id]      | Id cannot be optional, since it is never null.
          inline: {}, table: Trades, after: [t]                 | Topic t cannot come after itself.
          inline: {}, table: Trades, after: [u]                 | There is no topic "u". Did you mean "t"?
          """)
  void aWrongTopic(String keys, String message) {
    assertThat(problems(START + "topics:\n  t: {" + keys + "}")).containsExactly("6: " + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          position: 1                                           | d needs one of the keys sql, assert, distinct or class.
          distinct: {from: Trades}                              | distinct needs the key "into".
          distinct: {from: Trade, into: Days}                   | There is no table "Trade". Did you mean "Trades"?
          distinct: {from: Days, into: Days}                    | distinct cannot write the table that it reads.
          distinct: {from: Trades, into: Days}, after: [other]  | There is no trigger "other". Known: d.
          distinct: {from: Trades, into: Days}, timeLimit: 0s   | A trigger's time limit must be more than zero.
          distinct: {from: Trades, into: Days}, replace: true   | There is no trigger named "d" to replace.
          class: a.B                                            | There is no class "a.B". Put its jar in plugins/, beside this file.
          """)
  void aWrongTrigger(String keys, String message) {
    assertThat(problems(START + "triggers:\n  d: {" + keys + "}")).containsExactly("6: " + message);
  }

  @Test
  void allMistakesComeAtOnceAndEachOnlyOnce() {
    String yaml =
        """
        name: my risk
        tables:
          Trades:
            columns: {Day: date, Id: string}
            key: [Day, Id]
          Broken:
            columns: {Day: datum}
            key: [Day]
        channels:
          refs:
            table: Trades
            rename:
              ref: ID
        topics:
          a:
            inline: {}
            table: Trade
            optinal: true
          b: {inline: {}, channels: [refs]}
          c: {inline: {}, channels: [refs, {table: Broken}]}
          d:
            inline: {}
            channels:
              - table: Trades
              - table: Nowhere
        aliases:
          a: [b]
        """;

    assertThat(problems(yaml))
        .containsExactly(
            "1: \"my risk\" cannot name a dataset, since Kafka topics are named after it. Use letters, digits, '.', '_' and '-'.",
            "7: \"datum\" is not a type. The types are string, int, long, double, decimal(p,s), boolean, date, timestamp, instant, double[].",
            "13: There is no column \"ID\". Did you mean \"Id\"?",
            "17: There is no table \"Trade\". Did you mean \"Trades\"?",
            "18: Unknown key \"optinal\". Did you mean \"optional\"?",
            "25: There is no table \"Nowhere\". Known: Trades.",
            "27: a names both an alias and a topic.");
  }

  @Test
  void severalSegmentsNeedOnePartitionColumn() {
    String yaml =
        """
          Prices: {columns: {Symbol: string}, key: Symbol, partitionBy: Symbol}
        segments: 2
        topics:
          t: {inline: {}, channels: [{table: Days, unload: all}]}
        """;

    assertThat(problems(START + yaml))
        .containsExactly(
            "5: With 2 segments every partitionBy must be the same, Day (date), since its value picks the segment. Table Prices has Symbol (string). Without one it would be a reference table, of which each segment has a copy.",
            "8: unload: all needs a reference table or segments: 1, since a load reaches one segment and could empty only that one.");
  }

  @Test
  void aNameAndATableAreNeeded() {
    assertThat(problems("name: a\n")).containsExactly("1: A dataset needs at least one table.");
    assertThat(problems(START.replace("name: risk\n", "")))
        .containsExactly("1: The dataset file needs the key \"name\".");
  }

  @Test
  void aNameCannotBreakTheLineOfItsProblem() {
    assertThat(problems(START + "topics:\n  \"a\\n\\e\": {inline: {}}\n"))
        .containsExactly("6: a\\n\\u001b needs one of the keys table or channels.");
  }
}
