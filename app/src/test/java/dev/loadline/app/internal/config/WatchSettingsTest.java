package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.dataset.Retention;
import dev.loadline.processor.dataset.Watch;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.watch.plan.RetentionPlan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatchSettingsTest extends InFolder {
  /** What a test adds starts on line 11. */
  private static final String TOPICS =
      START
          + """
          topics:
            trades: {csv: {path: "data/{Day}/*.csv"}, table: Trades}
            fixes: {csv: {path: "fixes/{Day}/*.csv"}, table: Trades}
            books: {csv: {path: "books/{Book}.csv"}, channels: [{table: Days, unload: all}]}
            days: {csv: {path: days.csv}, table: Days}
            ticks: {inline: {}, table: Days}
          """;

  @Test
  void everyKeyOfAWatchIsRead() {
    Watch watch =
        Definition.of(
                read(TOPICS
                        + """
                watches:
                  landing:
                    topics: [trades, fixes]
                    operation: LOAD
                    includeExisting: false
                    waitAfterLastChange: 5s
                    maxWait: 2m
                    minInterval: 10s
                    deadline: 2h
                    archive: archive/
                """)
                    .dataset())
            .watches()
            .get("landing");

    assertThat(watch.topics()).containsExactly("trades", "fixes");
    assertThat(watch.operation()).isEqualTo(OperationType.LOAD);
    assertThat(watch.includeExisting()).isFalse();
    assertThat(watch.waitAfterLastChange()).hasSeconds(5);
    assertThat(watch.maxWait()).hasMinutes(2);
    assertThat(watch.minInterval()).hasSeconds(10);
    assertThat(watch.deadline()).contains(Duration.ofHours(2));
    assertThat(watch.archive()).contains(folder.resolve("archive"));
  }

  @Test
  void aMirrorIsAskedForByName() {
    String file = TOPICS + "watches:\n  landing: {topics: [trades, fixes], deletes: unload}\n";
    assertThat(Definition.of(read(file).dataset()).watches().get("landing").deletes())
        .isEqualTo(Watch.Deletes.UNLOAD);
  }

  @Test
  void retentionKeepsTheDatesThatItsConditionNames() {
    Definition dataset =
        Definition.of(
            read(TOPICS
                    + """
                retention:
                  old: {topics: trades, column: Day, days: 35, keep: Day = LAST_DAY(Day), timeZone: Asia/Tokyo}
                """)
                .dataset());
    Retention rule = dataset.retentions().get("old");

    assertThat(rule.keeps(LocalDate.of(2024, 2, 29))).isTrue();
    assertThat(rule.keeps(LocalDate.of(2024, 2, 28))).isFalse();
    assertThat(new RetentionPlan(dataset, rule).horizon(Instant.parse("2026-02-04T20:00:00Z")))
        .isEqualTo("2026-01-01");
  }

  @Test
  void retentionKeepsMonthEndsByName() {
    String file =
        TOPICS + "retention: {old: {topics: trades, column: Day, days: 35, keep: monthEnd}}";
    assertThat(Definition.of(read(file).dataset()).retentions().get("old").keepsMonthEnds())
        .isTrue();
  }

  @Test
  void aTopicWhoseFilesFireNothingIsWarnedOf() {
    assertThat(read(TOPICS + "watches: {w: {topics: [days, trades], operation: LOAD}}").warnings())
        .singleElement()
        .asString()
        .contains("Topic days has no placeholder, so watch w reads it with each scope");
  }

  private static String watchOf(String path, String unload) {
    return START
        + """
        topics: {t: {csv: {path: "%s"}, channels: [{table: Trades, unload: "%s"}]}}
        watches: {w: {topics: t}}
        """
            .formatted(path, unload);
  }

  @ParameterizedTest
  @CsvSource({"{Day}/*.csv,all,Day", "{Day}/{Desk}.csv,Pv > 0,Desk"})
  void anUnloadThatTakesOtherScopesAlongIsRefused(String path, String unload, String key) {
    assertThat(problems(watchOf(path, unload)))
        .singleElement()
        .asString()
        .startsWith(
            "6: Watch w reloads one %s at a time, but the unload of topic t takes the rows of every %1$s, so Trades would keep only those that came last."
                .formatted(key));
  }

  @ParameterizedTest
  @CsvSource({
    "data/*.csv,all",
    "{Day}/*.csv,Pv > 0",
    "{Day}/*.csv,Day <= scope.Day",
    "{Day}/{Desk}.csv,Id = scope.Desk",
    "{Day}/{Desk}.csv,none"
  })
  void anUnloadThatTellsTheScopesApartIsAccepted(String path, String unload) {
    assertThat(read(watchOf(path, unload)).warnings()).isEmpty();
  }

  private static String archiveBeside(String other, String watched) {
    return START
        + """
        topics:
          t: {csv: {path: "in/{Day}/t*.csv"}, table: Trades}
          u: {csv: {path: "%s"}, table: Days}
        watches: {w: {topics: [%s], archive: done}}
        """
            .formatted(other, watched);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"in/{Day}/*.csv", "in/*/totals.csv", "in/**/*.csv", "./in/{Day:yyyy-MM-dd}/t*"})
  void anArchiveMayNotTakeAnotherTopicsFiles(String other) {
    assertThat(problems(archiveBeside(other, "t")))
        .singleElement()
        .asString()
        .startsWith("8: The paths of topics t and u both match a file such as")
        .contains("in/2026-01-05/t", "which the archive would take away from u.");
  }

  @ParameterizedTest
  @CsvSource({
    "in/{Day}/p*.csv,t",
    "in/{Day}/*_fx.csv,t",
    "in/static/*.csv,t",
    "in/*.csv,t",
    "out/{Day}/*.csv,t",
    "in/{Day}/*.csv,'t, u'"
  })
  void anArchiveMayLieBesideOtherTopics(String other, String watched) {
    assertThat(read(archiveBeside(other, watched)).warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          watches: {w: {topics: trade}} | There is no topic "trade". Did you mean "trades"?
          watches: {w: {topics: [trades, fixes], maxwait: 1s}} | Unknown key "maxwait". Did you mean "maxWait"?
          watches: {w: {topics: [trades, fixes], operation: UNLOAD}} | operation must be REPLACE or LOAD, but is "UNLOAD".
          watches: {w: {topics: [trades, fixes], deletes: mirror}} | deletes must be hold or unload, but is "mirror".
          watches: {w: {topics: trades, operation: LOAD, deletes: unload}} | A LOAD removes no rows, so it cannot mirror a folder. Use operation: REPLACE, or leave deletes out.
          watches: {w: {topics: [days, ticks]}} | Topic ticks is inline, and a watch has no rows to send.
          watches: {w: {topics: trades}} | The commands of w would be refused. This REPLACE could remove rows of Trades that it does not reload, since topic fixes feeds that table too.
          watches: {w: {topics: [trades, books], operation: LOAD}} | The watch cannot tell which Day a file of topic trades is for.
          watches: {w: {topics: [trades, fixes], archive: data}} | The files of topic trades arrive inside the archive.
          watches: {w: {topics: [trades, fixes], archive: "a/{Day}"}} | archive must be a folder, without placeholders or wildcards
          watches: {w: {topics: [trades, fixes], archive: a}, v: {topics: fixes, operation: LOAD}} | The archive would take the files of topic fixes away from watch v.
          retention: {r: {topics: trades, column: Dya, days: 1}} | Table Trades has no column "Dya". Did you mean "Day"?
          retention: {r: {topics: trades, column: Id, days: 1}} | Retention needs a date, but Trades.Id has the type string.
          retention: {r: {topics: books, column: Day, days: 1}} | Topic books has unload: all, so unloading an old date would empty Days.
          retention: {r: {topics: trades, column: Day}} | r needs the key "days".
          retention: {r: {topics: trades, column: Day, days: 1, keep: Pv > 0}} | In "Pv > 0", at character 1: There is no column "Pv".
          """)
  void aMistakeIsReportedAtItsLine(String yaml, String message) {
    assertThat(problems(TOPICS + yaml)).singleElement().asString().startsWith("11: " + message);
  }
}
