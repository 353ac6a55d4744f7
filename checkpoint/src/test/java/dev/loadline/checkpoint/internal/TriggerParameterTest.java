package dev.loadline.checkpoint.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.checkpoint.CheckpointTrigger;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.axonframework.messaging.core.EmptyApplicationContext;
import org.axonframework.messaging.core.annotation.ClasspathParameterResolverFactory;
import org.axonframework.messaging.core.annotation.ParameterResolver;
import org.axonframework.messaging.core.unitofwork.SimpleUnitOfWorkFactory;
import org.axonframework.messaging.core.unitofwork.UnitOfWork;
import org.junit.jupiter.api.Test;

class TriggerParameterTest {

  interface Replica {
    void on(String event, CheckpointTrigger trigger);
  }

  private final UnitOfWork unit =
      new SimpleUnitOfWorkFactory(EmptyApplicationContext.INSTANCE).create();

  @Test
  void aContextOutsideAClaimHasNoTrigger() {
    var found =
        unit.executeWithResult(
            context -> CompletableFuture.completedFuture(CheckpointTrigger.fromContext(context)));

    assertThat(found.join()).isEmpty();
  }

  @Test
  void aMethodThatNeedsATriggerFailsOutsideAClaim() throws Exception {
    Method method = Replica.class.getMethod("on", String.class, CheckpointTrigger.class);
    ParameterResolver<?> resolver =
        ClasspathParameterResolverFactory.forClass(Replica.class)
            .createInstance(method, method.getParameters(), 1);

    assertThat(unit.executeWithResult(context -> resolver.resolveParameterValue(context)))
        .failsWithin(Duration.ZERO)
        .withThrowableThat()
        .havingRootCause()
        .withMessage(
            "Replica.on takes a CheckpointTrigger, but its processor has none, so it was not"
                + " called. Run it on a Loadline processor, or use CheckpointTrigger.fromContext.");
  }
}
