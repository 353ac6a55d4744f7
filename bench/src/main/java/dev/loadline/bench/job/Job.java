package dev.loadline.bench.job;

import dev.loadline.bench.data.CommandMix;
import dev.loadline.bench.data.InputFormat;
import dev.loadline.bench.data.Pipeline;
import dev.loadline.bench.data.Shape;
import dev.loadline.bench.report.Result;
import java.util.List;
import java.util.Locale;

/** The jobs, in the order in which they run. */
public enum Job {
  LOAD,
  REPLACE,
  GZIP,
  PARQUET,
  JSONL,
  CALCULATE,
  ONWRITE,
  CHANNELS,
  JOURNAL,
  FIRST,
  KEYED,
  POSTGRES,
  S3,
  KAFKA,
  CHANGES,
  FEED,
  REPLICA,
  UPDATES,
  UPDATES_IDS,
  UPDATES_1,
  UPDATES_1000,
  UPDATES_JOIN,
  LATENCY,
  LARGE,
  HISTORY,
  RESTART,
  REBUILD,
  BACKUP,
  READ,
  QUERIES,
  TPCH,
  TPCH1,
  EXPORT,
  WIRE,
  PAST,
  TRIGGERS,
  CORRECTIONS,
  SEGMENTS;

  /** Whether it runs on the shape unless others are asked for. All on all would take too long. */
  public boolean isUsualFor(Shape shape) {
    return this == LOAD || this == REPLACE || shape == Shape.TRADES;
  }

  boolean sharesNodes() {
    return compareTo(KEYED) <= 0;
  }

  /** Throws unless every contender gave the right answer. */
  List<Result> run(JobRunner lab) throws Exception {
    return switch (this) {
      case LOAD -> List.of(DayJobs.load(lab, InputFormat.CSV, Pipeline.PLAIN, 1.2));
      case REPLACE -> DayJobs.replace(lab, InputFormat.CSV);
      case GZIP -> DayJobs.gzip(lab);
      case PARQUET -> List.of(DayJobs.load(lab, InputFormat.PARQUET, Pipeline.PLAIN, 1));
      case JSONL -> List.of(DayJobs.load(lab, InputFormat.JSONL, Pipeline.PLAIN, 1));
      case CALCULATE -> List.of(DayJobs.load(lab, InputFormat.CSV, Pipeline.CALCULATED, 1));
      case ONWRITE -> List.of(DayJobs.load(lab, InputFormat.CSV, Pipeline.STAMPED, 1));
      case CHANNELS -> List.of(DayJobs.load(lab, InputFormat.CSV, Pipeline.TWO_CHANNELS, 1));
      case JOURNAL -> List.of(DayJobs.journal(lab));
      case FIRST -> List.of(DayJobs.first(lab));
      case KEYED -> DayJobs.keyed(lab);
      case POSTGRES -> PostgresJob.run(lab);
      case S3 -> S3Job.run(lab);
      case KAFKA -> KafkaRowsJob.run(lab);
      case WIRE -> WireJobs.run(lab);
      case PAST -> PastJob.run(lab);
      case CHANGES -> FeedJobs.replace(lab);
      case FEED -> FeedJobs.load(lab);
      case REPLICA -> FeedJobs.replica(lab);
      case UPDATES -> CommandJobs.updates(lab, CommandMix.PLAIN, 2);
      case UPDATES_IDS -> CommandJobs.updates(lab, CommandMix.PLAIN.withIds(), 1.5);
      case UPDATES_1 -> CommandJobs.updates(lab, CommandMix.PLAIN.withRows(1), 1.5);
      case UPDATES_1000 -> CommandJobs.updates(lab, CommandMix.PLAIN.withRows(1000), 1.5);
      case UPDATES_JOIN -> CommandJobs.updates(lab, CommandMix.PLAIN.withJoin(), 1.5);
      case LATENCY -> CommandJobs.latency(lab);
      case LARGE -> ScaleJobs.large(lab);
      case HISTORY -> ScaleJobs.history(lab);
      case RESTART -> RecoveryJobs.restart(lab);
      case REBUILD -> RecoveryJobs.rebuild(lab);
      case BACKUP -> RecoveryJobs.backup(lab);
      case READ -> ReadJob.run(lab);
      case QUERIES -> QueryJobs.everyday(lab);
      case TPCH -> QueryJobs.tpch(lab, 0.1);
      case TPCH1 -> QueryJobs.tpch(lab, 1);
      case EXPORT -> QueryJobs.export(lab);
      case TRIGGERS -> TriggerJobs.loads(lab);
      case CORRECTIONS -> TriggerJobs.corrections(lab);
      case SEGMENTS -> ScaleJobs.segments(lab);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
