package dev.loadline.bench.contender;

/** A system that is measured. */
public interface Contender extends AutoCloseable {

  String name();

  /** How it is set up, for the report. */
  String settings() throws Exception;
}
