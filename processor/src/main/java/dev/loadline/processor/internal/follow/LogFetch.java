package dev.loadline.processor.internal.follow;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.follow.log.LogExtent;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.processor.internal.follow.log.TopicOffsets;
import dev.loadline.processor.internal.ingest.FetchState;
import dev.loadline.processor.source.Fetch;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** One fetch from a log: where it begins, and how far it came. For the fetch's thread. */
public final class LogFetch implements FetchState {

  private final TopicOffsets stored;
  private final List<StreamPosition> stops;
  private TopicOffsets reached;

  LogFetch(TopicOffsets stored, List<StreamPosition> stops) {
    this.stored = stored;
    this.stops = stops;
    reached = stored;
  }

  /** Throws unless the fetch is an operation's. */
  public static LogFetch of(Fetch fetch) {
    return (LogFetch) ((FetchState.Carrier) fetch).state().orElseThrow();
  }

  /** The offsets to read from. It throws a {@link LoadException} rather than skip a record. */
  public StreamToken from(LogExtent log, LogSource source) {
    Optional<String> stoppage = stored.stoppageIn(log, source);
    if (stoppage.isPresent()) {
      throw new LoadException(ErrorCode.SOURCE_FAILED, stoppage.get());
    }
    return stored.nextIn(log, source);
  }

  /** The first offsets that are not to be read. */
  public StreamToken upTo(LogExtent log) {
    SortedMap<Integer, Long> ends = new TreeMap<>(log.end().nextOffsets());
    stops.forEach(stop -> ends.merge(stop.partition(), stop.offset(), Math::min));
    return new StreamToken(ends).lowerBound(log.end());
  }

  /** All records before these offsets are delivered. */
  public void reach(LogExtent log, StreamToken next) {
    reached = stored.at(log, next);
  }

  @Override
  public boolean mayFindNothing() {
    return true;
  }

  Optional<TopicOffsets> moved() {
    return reached.equals(stored) ? Optional.empty() : Optional.of(reached);
  }
}
