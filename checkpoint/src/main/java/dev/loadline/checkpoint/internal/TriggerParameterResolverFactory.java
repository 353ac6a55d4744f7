package dev.loadline.checkpoint.internal;

import dev.loadline.checkpoint.CheckpointTrigger;
import java.lang.reflect.Executable;
import java.lang.reflect.Parameter;
import java.util.concurrent.CompletableFuture;
import org.axonframework.messaging.core.annotation.ParameterResolver;
import org.axonframework.messaging.core.annotation.ParameterResolverFactory;
import org.axonframework.messaging.core.unitofwork.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Lets an {@code @EventHandler} method take a {@link CheckpointTrigger} as a parameter. Axon finds
 * this class through {@link java.util.ServiceLoader}.
 */
public final class TriggerParameterResolverFactory implements ParameterResolverFactory {

  @Override
  public @Nullable ParameterResolver<?> createInstance(
      Executable executable, Parameter[] parameters, int index) {
    return parameters[index].getType() == CheckpointTrigger.class ? new Resolver(executable) : null;
  }

  private record Resolver(Executable method) implements ParameterResolver<CheckpointTrigger> {

    @Override
    public CompletableFuture<CheckpointTrigger> resolveParameterValue(ProcessingContext context) {
      return CheckpointTrigger.fromContext(context)
          .map(CompletableFuture::completedFuture)
          .orElseGet(() -> CompletableFuture.failedFuture(noTrigger()));
    }

    /** Always: a method that did not match would miss its events without a word. */
    @Override
    public boolean matches(ProcessingContext context) {
      return true;
    }

    private IllegalStateException noTrigger() {
      return new IllegalStateException(
          ("%s.%s takes a CheckpointTrigger, but its processor has none, so it was not called."
                  + " Run it on a Loadline processor, or use CheckpointTrigger.fromContext.")
              .formatted(method.getDeclaringClass().getSimpleName(), method.getName()));
    }
  }
}
