package dev.loadline.processor.internal.tracking;

import dev.loadline.checkpoint.Checkpointing;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.axonframework.messaging.core.QualifiedName;
import org.axonframework.messaging.core.annotation.ClasspathParameterResolverFactory;
import org.axonframework.messaging.eventhandling.EventHandler;
import org.axonframework.messaging.eventhandling.EventMessage;
import org.axonframework.messaging.eventhandling.annotation.AnnotatedEventHandlingComponent;

/**
 * Something that handles a processor's events. Unless it is {@link Checkpointing} it is plain: its
 * work counts as durable once the batch's unit of work has committed.
 */
public final class Component {

  private final Object target;
  private final EventHandler handler;
  private final Predicate<EventMessage> accepted;

  private Component(Object target, EventHandler handler, Predicate<EventMessage> accepted) {
    this.target = target;
    this.handler = handler;
    this.accepted = accepted;
  }

  /** A component that gets all of the segment's events. */
  public static Component of(EventHandler handler) {
    return new Component(handler, handler, event -> true);
  }

  /** A component that gets the events for which the object has an {@code @EventHandler} method. */
  public static Component annotated(Object target) {
    var methods =
        new AnnotatedEventHandlingComponent<>(
            target, ClasspathParameterResolverFactory.forClass(target.getClass()));
    Set<QualifiedName> names = methods.supportedEvents();
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          target.getClass().getName() + " handles no event. Mark a method with @EventHandler.");
    }
    return new Component(target, methods, event -> names.contains(event.type().qualifiedName()));
  }

  String name() {
    return target.getClass().getName();
  }

  boolean accepts(EventMessage event) {
    return accepted.test(event);
  }

  EventHandler handler() {
    return handler;
  }

  Optional<Checkpointing> checkpointing() {
    return target instanceof Checkpointing own ? Optional.of(own) : Optional.empty();
  }
}
