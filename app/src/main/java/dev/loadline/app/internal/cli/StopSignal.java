package dev.loadline.app.internal.cli;

import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * SIGTERM and Ctrl-C as a request to stop. A shutdown hook would not do: it cannot choose the exit
 * status, and takes a plug-in's {@code System.exit} for such a request.
 */
final class StopSignal {

  private StopSignal() {}

  /** Completes with the first signal's name, on its own thread. A second one ends the process. */
  static CompletableFuture<String> listen(Console console) {
    CompletableFuture<String> stop = new CompletableFuture<>();
    for (String name : List.of("TERM", "INT")) {
      handle(
          name,
          () -> {
            if (!stop.complete("SIG" + name)) {
              console.say("Stopped at once. Nothing that was committed is lost.");
              Runtime.getRuntime().halt(ExitStatus.NO_ANSWER.code());
            }
          });
    }
    return stop;
  }

  /** The JDK supports {@code sun.misc.Signal}, but javac always warns of it, hence reflection. */
  private static void handle(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      var run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      Object proxy =
          MethodHandleProxies.asInterfaceInstance(
              handler, MethodHandles.dropArguments(run, 0, signal));
      signal
          .getMethod("handle", signal, handler)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This JVM lets no program handle SIG" + name + ".", e);
    }
  }
}
