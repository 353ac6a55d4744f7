package dev.loadline.processor.internal.tracking;

import dev.loadline.checkpoint.CheckpointTrigger;
import dev.loadline.checkpoint.internal.ComponentCall;
import dev.loadline.checkpoint.internal.Positions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.axonframework.conversion.PassThroughConverter;
import org.axonframework.messaging.core.ApplicationContext;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.axonframework.messaging.core.unitofwork.SimpleUnitOfWorkFactory;
import org.axonframework.messaging.core.unitofwork.UnitOfWork;
import org.axonframework.messaging.core.unitofwork.UnitOfWorkFactory;
import org.axonframework.messaging.eventhandling.conversion.DelegatingEventConverter;
import org.axonframework.messaging.eventhandling.conversion.EventConverter;
import org.axonframework.messaging.eventhandling.processing.streaming.segmenting.Segment;
import org.axonframework.messaging.eventhandling.processing.streaming.token.TrackingToken;
import org.jspecify.annotations.Nullable;

/**
 * Hands a batch to the components, in one unit of work on the calling thread. Each finishes with an
 * event before the next gets it.
 */
final class Dispatcher {

  private static final UnitOfWorkFactory UNITS = new SimpleUnitOfWorkFactory(new ConverterOnly());

  private final Segment segment;
  private final List<Component> components;
  private final CheckpointTrigger trigger;
  private final Duration timeout;
  private final String unitName;
  private final boolean hasPlainComponent;

  Dispatcher(Processor processor, Segment segment, CheckpointTrigger trigger, Duration timeout) {
    this.segment = segment;
    this.components = processor.components();
    this.trigger = trigger;
    this.timeout = timeout;
    this.unitName = processor.name() + "-" + segment.getSegmentId();
    this.hasPlainComponent = components.stream().anyMatch(c -> c.checkpointing().isEmpty());
  }

  void dispatch(BatchReader.Batch batch) {
    TrackedEvent first = batch.next();
    if (first == null) {
      return;
    }
    UnitOfWork unit = UNITS.create(unitName);
    unit.onInvocation(context -> handleAll(first, batch, context));
    ComponentCall.start(() -> "The batch", unit::execute).await(timeout);
    if (hasPlainComponent) {
      trigger.requestCheckpoint();
    }
  }

  private CompletableFuture<?> handleAll(
      TrackedEvent first, BatchReader.Batch rest, ProcessingContext context) {
    context.putResource(Segment.RESOURCE_KEY, segment);
    context.putResource(CheckpointTrigger.RESOURCE_KEY, trigger);
    try {
      for (TrackedEvent event = first; event != null; event = rest.next()) {
        handle(event, context.withResource(TrackingToken.RESOURCE_KEY, event.token()));
      }
      return CompletableFuture.completedFuture(null);
    } catch (Throwable failure) {
      // Thrown, an Error would bypass the unit of work's error handlers.
      return CompletableFuture.failedFuture(failure);
    }
  }

  private void handle(TrackedEvent event, ProcessingContext context) {
    for (Component component : components) {
      if (component.accepts(event.message())) {
        ComponentCall.start(
                () ->
                    component.name() + ", on the event before " + Positions.of(event.token()) + ",",
                () -> component.handler().handle(event.message(), context).asCompletableFuture())
            .await(timeout);
      }
    }
  }

  /** Annotated handlers ask their context for a converter. Payloads are already objects here. */
  private static final class ConverterOnly implements ApplicationContext {

    private final EventConverter converter =
        new DelegatingEventConverter(PassThroughConverter.INSTANCE);

    @Override
    public <C> C component(Class<C> type, @Nullable String name) {
      if (!type.isInstance(converter)) {
        throw new IllegalArgumentException(
            "The processing context has no " + type.getName() + ". Give the handler its own.");
      }
      return type.cast(converter);
    }
  }
}
