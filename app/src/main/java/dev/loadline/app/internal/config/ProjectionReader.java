package dev.loadline.app.internal.config;

import dev.loadline.connectors.debezium.DebeziumFeed;
import dev.loadline.processor.projection.Projection;
import java.util.List;

/** Reads one entry of {@code projections}. */
final class ProjectionReader {
  private final DatasetDraft draft;
  private final Plugins plugins;

  ProjectionReader(DatasetDraft draft, Plugins plugins) {
    this.draft = draft;
    this.plugins = plugins;
  }

  void read(Setting setting) {
    Section section = setting.section("class", "jdbc", "debezium", "start");
    boolean fromRows =
        section
            .optional("start", start -> start.oneOf("journal", "rows").equals("rows"))
            .orElse(false);
    Setting kind = section.exactlyOneOf(List.of("class", "jdbc", "debezium"));
    Projection projection =
        switch (kind.key()) {
          case "jdbc" -> ReplicaReader.read(kind);
          case "debezium" -> debezium(kind);
          default -> ofClasses(kind);
        };
    draft
        .builder()
        .addProjection(setting.key(), fromRows ? projection.startingFromRows() : projection);
  }

  private static Projection debezium(Setting setting) {
    Section section = setting.section("schemas", "tombstones", "times");
    DebeziumFeed feed = DebeziumFeed.create();
    section.ifPresent("schemas", schemas -> feed.schemas(schemas.flag()));
    section.ifPresent("tombstones", tombstones -> feed.tombstones(tombstones.flag()));
    section.ifPresent(
        "times", times -> feed.timesAsText(times.oneOf("typed", "text").equals("text")));
    return feed.build();
  }

  private Projection ofClasses(Setting classes) {
    return Projection.of(classes.items().stream().map(name -> name.as(plugins::handler)).toArray());
  }
}
