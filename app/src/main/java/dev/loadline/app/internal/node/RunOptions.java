package dev.loadline.app.internal.node;

import org.jspecify.annotations.Nullable;

/**
 * What an operator says of one node, beside its dataset.
 *
 * @param nodeName null for one that is made from the node's id
 * @param newCommands the id of a recreated Kafka topic of commands, to read from its beginning
 */
public record RunOptions(@Nullable String nodeName, @Nullable String newCommands) {
  public static final RunOptions NONE = new RunOptions(null, null);
}
