package dev.loadline.processor.dataset;

import dev.loadline.store.Table;
import java.util.List;

/** A checked configuration, ready to run. Only {@link DatasetBuilder#build} makes one. */
public interface Dataset {

  /** Starts a dataset. The name also starts the names of its Kafka topics. */
  static DatasetBuilder named(String name) {
    return new DatasetBuilder(name);
  }

  String name();

  int segments();

  List<Table> tables();

  /** What is allowed but will fail some commands, such as a cycle among topics and triggers. */
  List<DatasetException.Problem> warnings();
}
