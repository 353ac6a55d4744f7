package dev.loadline.app.internal.output;

import dev.loadline.connectors.internal.watch.WatchStatus;
import dev.loadline.store.internal.value.Names;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How watches stand. People get a line for each watch, over all segments, and for each scope. */
public final class WatchReport {
  private static final List<String> COLUMNS =
      List.of(
          "watch",
          "segment",
          "scope",
          "state",
          "pendingFiles",
          "oldest",
          "firesAt",
          "detail",
          "lag");

  private static final Comparator<WatchStatus> ORDER =
      Comparator.comparing(WatchStatus::watch)
          .thenComparing(status -> status.scope() != null)
          .thenComparing(status -> String.valueOf(status.scope()))
          .thenComparingInt(WatchStatus::segment);

  private WatchReport() {}

  public static void print(List<WatchStatus> unordered, Format format, Output output) {
    List<WatchStatus> statuses = unordered.stream().sorted(ORDER).toList();
    if (format == Format.TABLE) {
      statuses.stream()
          .collect(
              Collectors.groupingBy(WatchStatus::watch, LinkedHashMap::new, Collectors.toList()))
          .values()
          .forEach(watch -> lines(watch).map(Names::printable).forEach(output::line));
      return;
    }
    RowWriter rows = format.rows(COLUMNS, output);
    for (WatchStatus status : statuses) {
      rows.write(
          Arrays.<@Nullable Object>asList(
              status.watch(),
              (long) status.segment(),
              status.scope(),
              status.state().name(),
              status.pendingFiles(),
              text(status.oldest()),
              text(status.firesAt()),
              status.detail(),
              status.lag()));
    }
    rows.finish();
  }

  private static Stream<String> lines(List<WatchStatus> watch) {
    WatchStatus first = watch.getFirst();
    if (first.lag() != null) {
      String line =
          "Topic %s: %s, lag %s. %s"
              .formatted(first.watch(), first.state(), first.lag(), first.detail());
      return Stream.concat(
          Stream.of(line.strip()), watch.stream().skip(1).map(day -> line(day, List.of())));
    }
    List<WatchStatus> wholes = watch.stream().filter(status -> status.scope() == null).toList();
    List<WatchStatus> scopes = watch.stream().filter(status -> status.scope() != null).toList();
    long pending = pendingFiles(wholes);
    long unlisted = pending - pendingFiles(scopes);
    String heading =
        "Watch %s: %s, %s pending. %s"
            .formatted(
                watch.getFirst().watch(),
                wholes.stream()
                    .map(one -> one.state().name())
                    .distinct()
                    .collect(Collectors.joining(" and ")),
                Text.count(pending, "file"),
                wholes.stream()
                    .map(WatchStatus::detail)
                    .distinct()
                    .collect(Collectors.joining(" ")));
    return Stream.of(
            Stream.of(
                wholes.isEmpty() ? "Topic " + watch.getFirst().watch() + ":" : heading.strip()),
            scopes.stream().map(scope -> line(scope, wholes)),
            Stream.of("  ... and " + Text.count(unlisted, "file") + " in other scopes")
                .filter(line -> unlisted > 0))
        .flatMap(lines -> lines);
  }

  private static String line(WatchStatus scope, List<WatchStatus> wholes) {
    boolean said = wholes.stream().anyMatch(whole -> whole.detail().equals(scope.detail()));
    return "  %s%s%s%s%s.%s"
        .formatted(
            "".equals(scope.scope()) ? "" : scope.scope() + ": ",
            scope.state(),
            scope.pendingFiles() == 0 ? "" : ", " + Text.count(scope.pendingFiles(), "file"),
            scope.oldest() == null
                ? ""
                : " since " + scope.oldest().truncatedTo(ChronoUnit.SECONDS),
            scope.firesAt() == null
                ? ""
                : ", fires at " + scope.firesAt().truncatedTo(ChronoUnit.SECONDS),
            said ? "" : " " + scope.detail());
  }

  private static long pendingFiles(List<WatchStatus> statuses) {
    return statuses.stream().mapToLong(WatchStatus::pendingFiles).sum();
  }

  private static @Nullable String text(@Nullable Instant time) {
    return time == null ? null : time.toString();
  }
}
