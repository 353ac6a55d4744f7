package dev.loadline.bench.contender;

import dev.loadline.bench.data.Holdings;
import java.time.LocalDate;

/** A contender that keeps the trades and the tables that follow from them. */
public interface Holder extends Contender {

  /** Reads every cell of the day. Not timed. */
  Holdings holdings(LocalDate day) throws Exception;
}
