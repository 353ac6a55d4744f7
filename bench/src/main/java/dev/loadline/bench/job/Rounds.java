package dev.loadline.bench.job;

import dev.loadline.bench.contender.FlightRecorder;
import dev.loadline.bench.report.Result;
import java.util.List;

/** Has contenders take turns, in an order that is reversed every round. */
record Rounds(int warmUps, int counted, FlightRecorder recorder) {

  /** Something to time. */
  interface Work {
    void run() throws Exception;
  }

  /** All that happens in a round. */
  interface Body {
    void run(Round round) throws Exception;
  }

  /** A round, whose number is negative while it warms up. */
  record Round(int number) {

    <T> List<T> turns(List<T> contenders) {
      return number % 2 == 0 ? contenders : contenders.reversed();
    }

    void add(Result result, String contender, double time) {
      if (number >= 0) {
        result.add(contender, time);
      }
    }
  }

  static double millis(Work work) throws Exception {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  /** For jobs that start a new JVM each round. */
  Rounds cold() {
    return new Rounds(0, counted, recorder);
  }

  void run(Body body) throws Exception {
    for (int number = -warmUps; number < counted; number++) {
      if (number == 0) {
        recorder.start();
      }
      body.run(new Round(number));
    }
    recorder.stop();
  }
}
