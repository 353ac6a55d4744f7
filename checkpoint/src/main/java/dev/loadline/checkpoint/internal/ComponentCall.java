package dev.loadline.checkpoint.internal;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call into a component. Whichever way it goes wrong, {@link #await} reports it. */
public final class ComponentCall<T> {

  private final Supplier<String> description;
  private final CompletableFuture<T> result;

  private ComponentCall(Supplier<String> description, CompletableFuture<T> result) {
    this.description = description;
    this.result = result;
  }

  /**
   * Makes the call on this thread. Never throws.
   *
   * @param description the subject of a failure's message: "The checkpoint of Replica at 0:5"
   */
  public static <T> ComponentCall<T> start(
      Supplier<String> description, Supplier<CompletableFuture<T>> call) {
    try {
      return new ComponentCall<>(
          description, Objects.requireNonNull(call.get(), "It returned null, not a future."));
    } catch (Throwable failure) {
      return new ComponentCall<>(description, CompletableFuture.failedFuture(failure));
    }
  }

  /** The call's result. The time-out counts from now, so work done inside the call is not timed. */
  public @Nullable T await(Duration timeout) {
    try {
      return result.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof ComponentFailedException nested
          ? nested
          : failure("failed", e.getCause());
    } catch (CancellationException e) {
      throw failure("was cancelled.", null);
    } catch (TimeoutException e) {
      throw failure("did not finish within " + timeout.toMillis() + " ms.", null);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw failure("was interrupted.", null);
    }
  }

  ComponentFailedException failure(String predicate, @Nullable Throwable cause) {
    return new ComponentFailedException(description.get() + " " + predicate, cause);
  }
}
