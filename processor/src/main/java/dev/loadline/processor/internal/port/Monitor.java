package dev.loadline.processor.internal.port;

import dev.loadline.processor.command.Outcome;
import java.time.Duration;
import java.util.List;

/** Hears what a loader has done, on the segment's own thread. It must be quick, and not throw. */
public interface Monitor {

  Monitor NONE =
      new Monitor() {
        @Override
        public void claimed(int segment) {}

        @Override
        public void committed(int segment, List<Outcome> outcomes, Duration took) {}
      };

  /** The segment is claimed and recovered. */
  void claimed(int segment);

  /** A checkpoint has made these outcomes durable and readable. */
  void committed(int segment, List<Outcome> outcomes, Duration took);
}
