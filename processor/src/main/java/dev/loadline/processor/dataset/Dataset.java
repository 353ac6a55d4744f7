package dev.loadline.processor.dataset;

import dev.loadline.processor.internal.definition.Definition;
import dev.loadline.processor.internal.plan.Planner;
import dev.loadline.processor.internal.watch.WatchCheck;
import dev.loadline.processor.projection.Projection;
import dev.loadline.store.Table;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A checked configuration, ready to run. */
public final class Dataset {

  private final Definition definition;
  private final int standbys;
  private final Map<String, Projection> projections;

  Dataset(Definition definition, int standbys, Map<String, Projection> projections) {
    this.projections = Collections.unmodifiableMap(new LinkedHashMap<>(projections));
    this.definition = definition;
    this.standbys = standbys;
  }

  /** Starts a dataset. The name also starts the names of its Kafka topics. */
  public static DatasetBuilder named(String name) {
    return new DatasetBuilder(name);
  }

  public String name() {
    return definition.name();
  }

  public int segments() {
    return definition.segments();
  }

  public int standbys() {
    return standbys;
  }

  public List<Table> tables() {
    return List.copyOf(definition.tables().values());
  }

  public List<Topic> topics() {
    return List.copyOf(definition.topics().values());
  }

  public List<String> triggerNames() {
    return List.copyOf(definition.triggers().keySet());
  }

  public Map<String, Projection> projections() {
    return projections;
  }

  /** What is allowed but will fail some commands, such as a cycle among topics and triggers. */
  public List<DatasetException.Problem> warnings() {
    return Stream.of(Planner.cycleWarnings(definition), WatchCheck.warnings(definition))
        .flatMap(List::stream)
        .toList();
  }

  /** For Loadline's own modules. Not part of the public API. */
  public Definition definition() {
    return definition;
  }
}
