package dev.loadline.processor.damage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.StreamToken;
import dev.loadline.processor.dataset.DatasetException;
import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.journal.ConditionJson;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.json.CommandJson;
import dev.loadline.processor.internal.json.FeedMark;
import dev.loadline.processor.internal.json.OutcomeJson;
import dev.loadline.processor.internal.json.ParsedCommand;
import dev.loadline.processor.internal.memory.MemoryJournal;
import dev.loadline.processor.internal.port.SchemaLog;
import dev.loadline.processor.internal.replay.Point;
import dev.loadline.processor.internal.routing.Router;
import dev.loadline.processor.internal.standing.Standing;
import dev.loadline.processor.projection.ChangeToken;
import dev.loadline.processor.rules.Trading;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The JSON and the tokens that come from producers, consumers and operators. */
class DamagedTextTest {

  @ParameterizedTest
  @ValueSource(
      strings = {
        """
        {"id":"eod-1","operation":"REPLACE","topics":["eod","fx"],"files":["a.csv"],
        "scope":{"Day":"2026-01-05","Book":["A",7],"Live":false,"Pv":{"gte":1.50,"lt":9}},
        "dryRun":true,"all":true,"allowEmpty":true,"maxRejects":0,"actor":"ann","reason":"late",
        "expect":{"minRows":5,"maxShrink":"12.5%"},"rows":[{"K":"é","V":[1,2.5],"N":null}]}""",
        """
        {"operation":"UNLOAD","topics":["trades"],"scope":{"Day":["2026-01-05","2026-01-06"]}}""",
        """
        {"operation":"RESTORE","to":"0:42","scope":{"Day":{"gt":"2026-01-05"}}}"""
      })
  void aCommandIsAlwaysRoutedAndThenReadOrGivenItsError(String command) {
    Router router = new Router(Trading.trading().segments(4).build().definition());
    assertThat(CommandJson.read(command.getBytes(UTF_8))).isInstanceOf(ParsedCommand.Valid.class);

    Damage.toText()
        .isSurvivedBy(
            command.getBytes(UTF_8),
            bytes -> {
              assertThat(router.route(bytes).segments()).isNotEmpty();
              switch (CommandJson.read(bytes)) {
                case ParsedCommand.Valid valid -> CommandJson.write(valid.command());
                case ParsedCommand.Invalid invalid ->
                    assertThat(invalid.error().message()).isNotBlank().doesNotContain("Exception");
              }
            });
  }

  @Test
  void anOutcome() {
    String outcome =
        """
        {"id":"eod-1","status":"OK","duplicate":false,"segment":0,"parts":1,"token":"0:42",
        "position":"0:41","time":"2026-01-05T18:00:00Z","tables":{"T":{"written":1,"deleted":0}},
        "sources":[{"topic":"t","file":"a.csv","read":1,"loaded":1,"rejected":0,"filtered":0,
        "superseded":0,"notes":["x"]}],"steps":[{"kind":"topic","name":"t","millis":1}],
        "errors":[{"code":"BAD_ROW","message":"m","line":2}],"omitted":{"sources":1,"errors":1},
        "command":{"operation":"LOAD","topics":["t"],"scope":{"Day":["a",1],"Pv":{"lt":9}}},
        "diff":{"T":{"inserted":1,"updated":0,"removed":0,"unchanged":0}}}""";

    Damage.toText()
        .isReadOrRefused(
            outcome.getBytes(UTF_8),
            bytes -> OutcomeJson.write(OutcomeJson.read(bytes)),
            IllegalArgumentException.class);
  }

  @Test
  void tokens() {
    Damage.toText()
        .isReadOrRefused(
            bytes("0:42,1:7,15:123456789012"),
            bytes -> StreamToken.parse(text(bytes)),
            IllegalArgumentException.class);
    Damage.toText()
        .isReadOrRefused(
            bytes("3/123456789012"),
            bytes -> ChangeToken.parse(text(bytes)),
            IllegalArgumentException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0:42,1:7", "2026-01-05T18:00:00.5+01:00"})
  void aPointOfAReplay(String point) {
    Damage.toText().isSurvivedBy(bytes(point), bytes -> Point.parse(text(bytes)));
  }

  @Test
  void theLastRecordOfAChangeFeed() {
    byte[] record =
        bytes("{\"transaction\":{\"id\":\"0/0/7\",\"total_order\":2},\"source\":{\"sequence\":9}}");
    assertThat(FeedMark.of(record)).isPresent();

    Damage.toText().isSurvivedBy(record, FeedMark::of);
  }

  @Test
  void aJournalledUnloadCondition() {
    String condition =
        "[\"and\",[\"in\",\"Day\",\"2026-01-05\"],[\"not\",[\"null\",\"Book\"]],[\"<\",\"Pv\",\"0.0\"]]";

    Damage.toText()
        .isReadOrRefused(
            bytes(condition), bytes -> ConditionJson.read(text(bytes)), JournalException.class);
  }

  @Test
  void aDeclarationWithItsSchema(@TempDir Path dataDir) {
    Definition dataset = Trading.trading().build().definition();
    SchemaLog sound = new MemoryJournal("journal").schemas();
    new Standing(dataset, sound).declare(dataDir);

    Damage.toText()
        .isReadOrRefused(
            sound.readFrom(0).getFirst().bytes(),
            bytes -> {
              SchemaLog log = new MemoryJournal("journal").schemas();
              log.append(bytes);
              new Standing(dataset, log).refresh();
            },
            DatasetException.class);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
