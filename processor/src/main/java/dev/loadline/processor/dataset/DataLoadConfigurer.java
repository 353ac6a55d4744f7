package dev.loadline.processor.dataset;

/**
 * Adds to a dataset. Configurers run from the lowest {@link #order} up, and the dataset file last,
 * so that an application can override what a library brings.
 */
@FunctionalInterface
public interface DataLoadConfigurer {

  void configure(DatasetBuilder dataset);

  default int order() {
    return 0;
  }
}
