package dev.loadline.processor.internal.tracking;

import java.util.List;

/** What the workers of all segments share. Components get each event in the order of the list. */
public record Processor(String name, Claims claims, Selector selector, List<Component> components) {

  public Processor {
    components = List.copyOf(components);
    if (components.isEmpty()) {
      throw new IllegalArgumentException(
          "The processor " + name + " has no component. Give it at least one.");
    }
  }
}
