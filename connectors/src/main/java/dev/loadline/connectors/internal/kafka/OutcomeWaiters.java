package dev.loadline.connectors.internal.kafka;

import dev.loadline.checkpoint.internal.stream.StreamPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Matches outcomes to the commands that wait for them, by position. Thread-safe, with one thread
 * that delivers.
 *
 * <p>An outcome can overtake the acknowledgement that tells its command's position. Rather than
 * keep outcomes that nobody is known to want, delivery waits for the acknowledgements that are due.
 */
final class OutcomeWaiters {

  private record Waiter(
      SortedMap<Integer, byte[]> bySegment, CompletableFuture<List<byte[]>> answer) {}

  private final Set<Ticket> unacknowledged = ConcurrentHashMap.newKeySet();
  private final Map<StreamPosition, Waiter> waiters = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable KafkaFaultException> failure = new AtomicReference<>();

  /** A command that is on its way. One of the two methods must be called, or delivery stops. */
  final class Ticket {

    private final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    /** However the returned future ends, the waiter is forgotten. */
    CompletableFuture<List<byte[]>> waitAt(StreamPosition position) {
      Waiter waiter = new Waiter(new TreeMap<>(), new CompletableFuture<>());
      waiters.put(position, waiter);
      var unused = waiter.answer().whenComplete((parts, e) -> waiters.remove(position, waiter));
      withdraw();
      KafkaFaultException fault = failure.get();
      if (fault != null) {
        waiter.answer().completeExceptionally(fault);
      }
      return waiter.answer();
    }

    void withdraw() {
      unacknowledged.remove(this);
      settled.complete(true);
    }
  }

  /** Call this before the command is sent. */
  Ticket announce() {
    Ticket ticket = new Ticket();
    unacknowledged.add(ticket);
    return ticket;
  }

  /** Takes records from the outcomes' Kafka topic, whoever wrote them. */
  void deliver(List<byte[]> records) {
    // A command joins the waiters before it leaves this set, so the set is read first.
    List<Ticket> due = List.copyOf(unacknowledged);
    if (due.isEmpty() && waiters.isEmpty()) {
      return;
    }
    List<OutcomePart> unclaimed = new ArrayList<>();
    for (byte[] json : records) {
      OutcomePart part = OutcomePart.parse(json).orElse(null);
      if (part != null && !offer(part)) {
        unclaimed.add(part);
      }
    }
    if (!unclaimed.isEmpty()) {
      due.forEach(ticket -> ticket.settled.join());
      unclaimed.forEach(this::offer);
    }
  }

  /** Fails every waiter, now and later. Returns whether this was the first failure. */
  boolean fail(KafkaFaultException fault) {
    if (!failure.compareAndSet(null, fault)) {
      return false;
    }
    waiters.values().forEach(waiter -> waiter.answer().completeExceptionally(fault));
    return true;
  }

  boolean haveFailed() {
    return failure.get() != null;
  }

  private boolean offer(OutcomePart part) {
    Waiter waiter = waiters.get(part.position());
    if (waiter == null) {
      return false;
    }
    waiter.bySegment().putIfAbsent(part.segment(), part.json());
    if (waiter.bySegment().size() >= part.parts()) {
      waiter.answer().complete(List.copyOf(waiter.bySegment().values()));
    }
    return true;
  }
}
