package dev.loadline.bench.contender;

import dev.loadline.bench.data.QueryAnswer;

/** A system that answers SQL. */
public interface QueryContender extends Contender {

  /** Returns when it has every cell. */
  QueryAnswer ask(String sql) throws Exception;
}
