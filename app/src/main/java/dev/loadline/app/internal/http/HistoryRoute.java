package dev.loadline.app.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.protocol.ScopeSyntax;
import dev.loadline.processor.command.OperationType;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.command.Scope;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.HistoryPage;
import dev.loadline.processor.internal.json.JsonText;
import dev.loadline.store.internal.value.Names;
import dev.loadline.store.internal.value.Values;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code GET /v1/history}: a page of past outcomes, newest first. */
record HistoryRoute(Node node) {
  private static final int DEFAULT_LIMIT = 100;

  static String[] parameters() {
    return new String[] {
      "limit", "cursor", "since", "until", "status", "operation", "topic", "table", "scope", "actor"
    };
  }

  void page(Exchange exchange) throws IOException {
    HistoryPage.Selection selection =
        new HistoryPage.Selection(
            exchange.parameter("cursor").orElse(null),
            exchange.parameter("limit").map(HistoryRoute::limit).orElse(DEFAULT_LIMIT),
            exchange.parameter("since").map(HistoryRoute::time).orElse(Instant.MIN),
            filter(exchange));
    ReadRequest.serve(
        exchange,
        node,
        reading -> {
          HistoryPage page = reading.history(selection);
          respond(
              exchange,
              page,
              page.next() != null
                  ? Optional.empty()
                  : reading.historyTrimmedBefore().filter(selection.since()::isBefore));
        });
  }

  private static void respond(Exchange exchange, HistoryPage page, Optional<Instant> trimmed)
      throws IOException {
    PastRoutes.sayTrimmed(exchange, trimmed);
    exchange.respond(
        json -> {
          json.writeArrayFieldStart("history");
          for (Outcome outcome : page.outcomes()) {
            json.writeRawValue(new String(OutcomeJson.write(outcome), UTF_8));
          }
          json.writeEndArray();
          json.writeStringField("next", page.next());
          JsonText.optional(json, "trimmedBefore", trimmed.map(Instant::toString).orElse(null));
        });
  }

  /** Each parameter that is given must match, with any of its values. */
  private Predicate<Outcome> filter(Exchange exchange) {
    Definition dataset = Definition.of(node.settings().dataset());
    Instant until = exchange.parameter("until").map(HistoryRoute::time).orElse(Instant.MAX);
    List<String> statuses = known(exchange, "status", names(Outcome.Status.values()));
    List<String> operations = known(exchange, "operation", names(OperationType.values()));
    List<String> tables = known(exchange, "table", List.copyOf(dataset.tables().keySet()));
    List<String> actors = exchange.parameters("actor");
    // A topic that the dataset no longer has is still in the history.
    List<String> topics = new ArrayList<>(exchange.parameters("topic"));
    dataset.resolve(exchange.parameters("topic")).forEach(topic -> topics.add(topic.name()));
    Scope scope = scope(exchange.parameters("scope"));
    return outcome -> {
      Optional<Outcome.Request> asked = Optional.ofNullable(outcome.command());
      return outcome.time().isBefore(until)
          && matches(statuses, Stream.of(outcome.status().name()))
          && matches(operations, asked.map(request -> request.operation().name()).stream())
          && matches(topics, asked.stream().flatMap(request -> request.topics().stream()))
          && matches(tables, outcome.tables().keySet().stream())
          && matches(actors, asked.map(Outcome.Request::actor).stream())
          && scope.keys().stream()
              .allMatch(
                  key ->
                      matches(
                          listed(scope, key).toList(),
                          asked.stream().flatMap(request -> listed(request.scope(), key))));
    };
  }

  private static boolean matches(List<String> wanted, Stream<String> values) {
    return wanted.isEmpty() || values.anyMatch(wanted::contains);
  }

  private static Stream<String> listed(Scope scope, String key) {
    return scope.selection(key).orElse(null) instanceof Scope.AnyOf(List<Object> values)
        ? values.stream().map(Values::text)
        : Stream.empty();
  }

  private static Scope scope(List<String> terms) {
    Scope scope = ScopeSyntax.parse(terms);
    if (scope.selections().values().stream().anyMatch(Scope.Range.class::isInstance)) {
      throw new IllegalArgumentException(
          "The history is searched by scope values, such as Day=2026-01-05, and not by ranges.");
    }
    return scope;
  }

  /** The parameter's values, each spelt as the known name that it is. */
  private static List<String> known(Exchange exchange, String parameter, List<String> names) {
    return exchange.parameters(parameter).stream()
        .map(
            value ->
                Stream.concat(
                        names.stream().filter(value::equals),
                        names.stream().filter(value::equalsIgnoreCase))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "There is no %s %s.%s"
                                    .formatted(
                                        parameter, Names.quote(value), Names.hint(value, names)))))
        .toList();
  }

  private static List<String> names(Enum<?>[] constants) {
    return Arrays.stream(constants).map(Enum::name).toList();
  }

  private static int limit(String text) {
    int limit = text.matches("[0-9]{1,4}") ? Integer.parseInt(text) : 0;
    if (limit < 1 || limit > Protocol.MOST_OUTCOMES_A_PAGE) {
      throw new IllegalArgumentException(
          "The limit %s is not a number from 1 to %s."
              .formatted(Names.quote(text), Protocol.MOST_OUTCOMES_A_PAGE));
    }
    return limit;
  }

  private static Instant time(String text) {
    try {
      return OffsetDateTime.parse(text).toInstant();
    } catch (DateTimeParseException e) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is not a time with an offset. Write one such as 2026-01-05T18:00:00Z.",
          e);
    }
  }
}
