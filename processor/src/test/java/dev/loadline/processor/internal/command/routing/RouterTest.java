package dev.loadline.processor.internal.command.routing;

import static dev.loadline.processor.fixture.Trading.inline;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.internal.command.json.CommandJson;
import dev.loadline.processor.internal.command.json.ParsedCommand;
import dev.loadline.processor.internal.command.request.Request;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.store.ColumnType;
import dev.loadline.store.Table;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {

  private static final List<String> TYPES =
      List.of(
          "string",
          "int",
          "long",
          "double",
          "decimal(9,2)",
          "boolean",
          "date",
          "timestamp",
          "instant");
  private static final List<String> VALUES =
      List.of(
          "\"EQ\"",
          "\"\\u0045Q\"",
          "\"\"",
          "\"\\ud800\"",
          "0",
          "-0",
          "-0.0",
          "\"-0.0\"",
          "12",
          "12.0",
          "1.2e1",
          "\"12\"",
          "\"012\"",
          "12.5",
          "\"12.50\"",
          "9007199254740993",
          "1e400",
          "1e999999999",
          "1e99999999999",
          "1e-999",
          "\"NaN\"",
          "true",
          "\"TRUE\"",
          "false",
          "null",
          "[]",
          "{}",
          "\"2026-01-05\"",
          "\"2026-01-06\"",
          "\"2026-01-05T17:30\"",
          "\"2026-01-05 17:30:00.000\"",
          "\"2026-01-05T18:30:00+01:00\"",
          "\"2026-01-05T17:30:00Z\"");

  /** Each hash is the fourth byte that {@code printf %s TEXT | sha256sum} gives. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      date         | "2026-01-05"                | 68
      date         | "2026-01-06"                | 73
      string       | "EQ"                        | 251
      string       | "Zürich"                    | 94
      int          | 42                          | 180
      long         | "-7"                        | 39
      decimal(9,2) | 12.5                        | 150
      boolean      | true                        | 27
      double       | 15e-1                       | 48
      double       | "-0.0"                      | 43
      timestamp    | "2026-01-05 17:30"          | 51
      instant      | "2026-01-05T18:30:00+01:00" | 68
      """)
  void theHashOfAValueNeverChanges(String type, String value, int segment) {
    Router router = new Router(dataset(type, 256));

    assertThat(router.route(command("LOAD", value)).segments()).containsExactly(segment);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"Tuesday\"",
        "null",
        "[]",
        "[\"2026-01-06\", null]",
        "[[\"2026-01-06\"]]",
        "\"2026-01-06\"]"
      })
  void whatCannotBeRoutedIsTheFirstSegments(String value) {
    assertThat(new Router(dataset("date", 4)).route(command("UNLOAD", value)).segments())
        .containsExactly(0);
  }

  @Test
  void onlyTheScopeCountsWhereverItStands() {
    String json =
        """
        {"rows": [{"scope": {"K": "2026-01-05"}, "K": "2026-01-05"}], "fromALaterRelease": {"operation": "UNLOAD"},
         "scope": {"Other": {"K": 1}, "K": "2026-01-06"}, "operation": "LOAD"}""";

    assertThat(new Router(dataset("date", 4)).route(json.getBytes(UTF_8)).segments())
        .containsExactly(1);
  }

  @Test
  void aValidCommandIsRoutedHoweverLongItsTexts() {
    String text = "x".repeat(20_000_001);
    byte[] command = command("LOAD", '"' + text + '"');
    Router router = new Router(dataset("string", 256));

    assertThat(CommandJson.read(command)).isInstanceOf(ParsedCommand.Valid.class);
    assertThat(router.route(command).segments())
        .containsExactly(router.segmentOf(text))
        .doesNotContain(0);
  }

  @Property(seed = "20260105", tries = 3000, shrinking = ShrinkingMode.OFF)
  void aValidCommandGoesToTheOwnersOfItsTypedScope(@ForAll long seed) {
    Random random = new Random(seed);
    Definition dataset = dataset(any(TYPES, random), 8);
    Router router = new Router(dataset);
    String value =
        any(List.of("%s", "%s", "[%s]", "[%s, %s]", "[%s, %1$s]", "{\"gte\": %s}"), random)
            .formatted(any(VALUES, random), any(VALUES, random));
    String operation = any(List.of("LOAD", "REPLACE", "UNLOAD", "REBUILD"), random);
    byte[] command = command(operation, value);

    CommandRoute route = router.route(command);

    assertThat(route.segments()).isNotEmpty();
    typedScope(command, dataset)
        .ifPresent(
            scope -> {
              Set<Integer> all = Set.of(0, 1, 2, 3, 4, 5, 6, 7);
              Set<Integer> owners =
                  scope.selections().get("K") instanceof Scope.AnyOf(List<Object> values)
                      ? values.stream().map(router::segmentOf).collect(Collectors.toSet())
                      : all;
              boolean joint = owners.size() > 1 && !operation.equals("REBUILD");
              assertThat(route)
                  .as(value)
                  .isEqualTo(
                      joint ? new CommandRoute(all, OptionalInt.of(0)) : CommandRoute.to(owners));
            });
  }

  private static Optional<Scope> typedScope(byte[] command, Definition dataset) {
    try {
      return CommandJson.read(command) instanceof ParsedCommand.Valid valid
          ? Optional.of(Request.check(valid.command(), valid.watchParameters(), dataset).scope())
          : Optional.empty();
    } catch (LoadException refused) {
      return Optional.empty();
    }
  }

  private static String any(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static byte[] command(String operation, String value) {
    return "{\"operation\": \"%s\", \"topics\": [\"t\"], \"scope\": {\"K\": %s}}"
        .formatted(operation, value)
        .getBytes(UTF_8);
  }

  static Definition dataset(String type, int segments) {
    return Definition.of(
        Dataset.named("routed")
            .segments(segments)
            .addTable(
                Table.named("T")
                    .column("K", ColumnType.parse(type))
                    .key("K")
                    .partitionBy("K")
                    .build())
            .addTopic(inline("t", "T"))
            .build());
  }
}
