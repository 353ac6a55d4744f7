package dev.loadline.bench;

import java.nio.file.Path;
import java.time.LocalDate;

/** A system that is measured. */
interface Contender extends AutoCloseable {

  String name();

  /** Whatever a load needs that is no part of it. Not timed. */
  void prepare() throws Exception;

  /**
   * Loads a day's trades and derives the tables that follow from them, in one durable transaction.
   * It returns when readers can see the rows, with their count as a reader got it.
   */
  long load(LocalDate day, Path file) throws Exception;

  /** What it now holds for the day. Not timed. */
  Holdings holdings(LocalDate day) throws Exception;

  @Override
  void close();
}
