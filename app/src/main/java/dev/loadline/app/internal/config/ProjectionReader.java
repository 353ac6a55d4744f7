package dev.loadline.app.internal.config;

import dev.loadline.processor.projection.Projection;

/** Reads one entry of {@code projections}. */
final class ProjectionReader {
  private final Draft draft;
  private final Plugins plugins;

  ProjectionReader(Draft draft, Plugins plugins) {
    this.draft = draft;
    this.plugins = plugins;
  }

  void read(Setting setting) {
    Section section = setting.section("class", "start");
    boolean fromRows =
        section
            .optional("start", start -> start.oneOf("journal", "rows").equals("rows"))
            .orElse(false);
    Projection projection = ofClasses(section.required("class"));
    draft
        .builder()
        .addProjection(setting.key(), fromRows ? projection.startingFromRows() : projection);
  }

  private Projection ofClasses(Setting classes) {
    return Projection.of(classes.items().stream().map(name -> name.as(plugins::handler)).toArray());
  }
}
