package dev.loadline.processor.internal.command.routing;

import dev.loadline.processor.internal.port.CommandRecord;

/** The payload of an event that is its reader's to answer. */
public record RoutedCommand(CommandRecord record, CommandRoute route) {

  /** How many segments answer it. */
  public int parts() {
    return route.segments().size();
  }
}
