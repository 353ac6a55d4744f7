package dev.loadline.processor.internal.command.routing;

import dev.loadline.checkpoint.internal.stream.EventStream;
import dev.loadline.checkpoint.internal.stream.StreamPosition;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.checkpoint.internal.stream.TrackedEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.axonframework.messaging.core.MessageType;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.GenericEventMessage;
import org.jspecify.annotations.Nullable;

/** One claim's way through {@link SharedCommands}, whose lock guards its fields. */
final class Subscription implements EventStream {

  /** Stands for a stretch of other segments' commands, so that a batch can end within it. */
  private static final EventMessage OTHERS =
      new GenericEventMessage("others", new MessageType("others"), "", Map.of(), Instant.EPOCH);

  final int segment;
  final Inbox inbox;

  /** Null from when it loses its reader until it needs more commands. */
  @Nullable SharedReader reader;

  /** Where it has, or waits for, its turn. */
  LargeCommandQueue<Subscription> admission;

  private final SharedCommands shared;
  private final Predicate<StreamPosition> cancelled;
  private final Lock lock;
  private final Condition news;
  private @Nullable RuntimeException failure;
  private boolean running;
  private boolean woken;
  private boolean awaitsStream;
  private boolean toldOfLag;
  private boolean wantsSkips;
  private StreamToken lastWaitedAt;

  Subscription(
      SharedCommands shared, int segment, Inbox inbox, Predicate<StreamPosition> cancelled) {
    this.cancelled = cancelled;
    admission = shared.admission;
    this.shared = shared;
    this.segment = segment;
    this.inbox = inbox;
    lock = shared.lock;
    news = lock.newCondition();
    lastWaitedAt = inbox.taken();
  }

  @Override
  public Optional<TrackedEvent> next() {
    lock.lock();
    try {
      if (failure != null) {
        throw failure;
      }
      if (running) {
        stopRunning();
      }
      // A large command that was dropped is read again only once it can run.
      boolean readSome = inbox.isEmpty() && mayRun() && shared.readFor(this);
      if (!inbox.isEmpty()) {
        running = mayRun();
        return running ? Optional.of(take()) : Optional.empty();
      }
      if (reader != null) {
        inbox.fillTo(reader.position);
      }
      return readSome ? Optional.of(new TrackedEvent(OTHERS, inbox.taken())) : Optional.empty();
    } finally {
      shared.passOn(reader);
      lock.unlock();
    }
  }

  @Override
  public List<EventMessage> peek(int count) {
    return locked(() -> inbox.peek(count));
  }

  @Override
  public StreamToken position() {
    return locked(inbox::taken);
  }

  @Override
  public long lag() {
    return locked(
        () -> {
          long lag = shared.lagOf(inbox.taken());
          toldOfLag = lag > 0;
          return lag;
        });
  }

  @Override
  public boolean isBlocked() {
    return locked(() -> reader != null && reader.blocked && inbox.isEmpty());
  }

  @Override
  public void await(Duration limit) {
    lock.lock();
    try {
      // A worker that has just moved on stores its token by the clock. To wake it for each command
      // of another segment would only cost time.
      wantsSkips = toldOfLag || lastWaitedAt.equals(inbox.taken());
      lastWaitedAt = inbox.taken();
      long nanos = TimeUnit.NANOSECONDS.convert(limit);
      while (nanos > 0 && !woken) {
        if (admission.isQueued(this)) {
          nanos = news.awaitNanos(nanos);
        } else if (reader == null || hasNews(reader)) {
          return;
        } else if (reader.user == null) {
          awaitStream(reader, Duration.ofNanos(nanos));
          return;
        } else {
          nanos = awaitUser(reader, nanos);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      woken = false;
      lock.unlock();
    }
  }

  @Override
  public void wakeUp() {
    lock.lock();
    try {
      woken = true;
      signal();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      shared.unsubscribe(this);
    } finally {
      lock.unlock();
    }
  }

  /** Has a wait look again at what it waits for. */
  void signal() {
    news.signal();
    if (awaitsStream && reader != null) {
      reader.wakeUp();
    }
  }

  boolean hasNews(SharedReader from) {
    return !inbox.isEmpty() || (wantsSkips && !inbox.taken().covers(from.position));
  }

  /** Ends the claim with what another thread met at its reader. */
  void fail(RuntimeException cause) {
    failure = cause;
  }

  /** A joint command waits for the other segments, so it must not keep them from their turn. */
  private TrackedEvent take() {
    TrackedEvent event = inbox.take();
    if (event.message().payload() instanceof RoutedCommand command
        && command.route().coordinator().isPresent()) {
      stopRunning();
    }
    return event;
  }

  private void stopRunning() {
    running = false;
    admission.release(this);
    admission = shared.admission;
  }

  private boolean mayRun() {
    if (admission.isQueued(this)
        && !admission.equals(shared.cancelledAdmission)
        && inbox.nextPosition().filter(cancelled).isPresent()) {
      admission.release(this);
      admission = shared.cancelledAdmission;
    }
    return admission.admit(this, inbox.nextBytes());
  }

  private void awaitStream(SharedReader from, Duration limit) {
    if (from.misplaced) {
      return;
    }
    awaitsStream = true;
    try {
      shared.use(
          from,
          this,
          () -> {
            from.await(limit);
            return true;
          });
    } finally {
      awaitsStream = false;
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private long awaitUser(SharedReader from, long nanos) throws InterruptedException {
    from.waiters.add(this);
    try {
      return news.awaitNanos(nanos);
    } finally {
      from.waiters.remove(this);
    }
  }

  private <T> T locked(Supplier<T> read) {
    lock.lock();
    try {
      return read.get();
    } finally {
      lock.unlock();
    }
  }
}
