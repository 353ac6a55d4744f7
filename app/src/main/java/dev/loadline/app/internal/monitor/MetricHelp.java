package dev.loadline.app.internal.monitor;

import static java.util.Map.entry;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import java.util.Map;

/** Gives each of Loadline's metrics its HELP line, wherever it is registered. */
final class MetricHelp implements MeterFilter {

  private static final String PREFIX = "loadline.";
  private static final Map<String, String> TEXTS =
      Map.ofEntries(
          entry("ready", "1 while /health/ready is 200"),
          entry("operations", "Outcomes, one for each segment that answers"),
          entry("failures", "Failed outcomes, by their first error"),
          entry("duplicates", "Resent commands that did not run again"),
          entry("rows.written", "Committed rows that were written"),
          entry("rows.deleted", "Committed rows that were deleted"),
          entry("rows.rejected", "Bad rows that maxRejects allowed"),
          entry("step", "The time of each topic and trigger"),
          entry("checkpoint", "The time of a commit to the journal and the store"),
          entry("sql", "The time of SQL queries, with the wait for a turn"),
          entry("sql.running", "SQL queries that are running"),
          entry("sql.rows", "Rows that SQL queries have given"),
          entry("sql.plans", "Statements that were planned, since no plan was kept"),
          entry("claims", "Claims of a segment that this node has made"),
          entry("segment.owned", "1 while this node runs the segment"),
          entry("segment.faulty", "1 while the segment has a fault"),
          entry(
              "segment.lag",
              "Offsets of the command stream still to read; NaN while that is unknown"),
          entry("segment.running", "How long the current command has run, or 0"),
          entry(
              "stale.triggers",
              "Triggers whose rows are out of date, since a backfill failed or their code changed"),
          entry("clock.faulty", "1 while the machine's clock is too far ahead to delete by"),
          entry("kafka.replication.faults", "Kafka topics less safe than their cluster allows"),
          entry("watch.pending.files", "Files that are not yet loaded"),
          entry("watch.oldest.pending", "The age of the oldest file not yet loaded, or 0"),
          entry(
              "watch.overdue", "Scopes that are past their deadline, counted up to 100 a segment"),
          entry(
              "overdue.days", "Days that a watch or a topic has not loaded, though they were due"),
          entry("watch.faulty", "1 while the watch cannot read a folder or archive a file"),
          entry("watch.paused", "1 while the watch is paused"),
          entry("topic.lag", "Offsets of the topic's Kafka topic still to read"),
          entry("topic.faulty", "1 while the topic is held by a failure, or has stopped"),
          entry("topic.paused", "1 while the topic is paused"),
          entry("projection.lag", "Offsets of the journal still to handle"),
          entry("projection.faulty", "1 while the projection has a fault"),
          entry("snapshot.age.seconds", "The time since a snapshot last held all of the store"),
          entry("snapshot.faults", "Above 0 while snapshots or their pruning fail"),
          entry("rocksdb.files", "The size of the stores on disk"),
          entry("rocksdb.pending.compaction", "What compactions have still to rewrite"),
          entry("rocksdb.cache", "RocksDB's memory outside the heap, with its write buffers"),
          entry("rocksdb.write.buffers", "The memory of RocksDB's write buffers"));

  @Override
  public Meter.Id map(Meter.Id id) {
    String name = id.getName();
    String text = name.startsWith(PREFIX) ? TEXTS.get(name.substring(PREFIX.length())) : null;
    return text == null
        ? id
        : new Meter.Id(name, Tags.of(id.getTags()), id.getBaseUnit(), text, id.getType());
  }
}
