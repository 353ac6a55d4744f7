package dev.loadline.processor.internal.ingest;

import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.follow.log.LogSource;
import dev.loadline.store.internal.value.Names;
import org.jspecify.annotations.Nullable;

/** How messages refer to one set of a topic's records. */
record SourceName(String topic, @Nullable String file, boolean isLog) {

  SourceName(Topic topic, @Nullable String file) {
    this(topic.name(), file, topic.source() instanceof LogSource);
  }

  /** The error with its place, in its fields and at the start of its message. */
  LoadError locate(LoadError error, long line) {
    return inFile(error).atLine(line).withMessage(at(line) + ": " + error.message());
  }

  LoadError locate(LoadError error) {
    return inFile(error).withMessage(this + ": " + error.message());
  }

  String at(long line) {
    return file == null ? this + ", row " + line : this + (isLog ? ", offset " : ":") + line;
  }

  private LoadError inFile(LoadError error) {
    return file == null ? error : error.inFile(file);
  }

  @Override
  public String toString() {
    return file == null ? "Topic " + topic : Names.printable(file);
  }
}
