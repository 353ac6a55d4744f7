package dev.loadline.app.internal.cli;

import dev.loadline.store.internal.value.Names;

/** A TCP port as an option gives it. 0 stands for a free one. */
record Port(int number) {

  static final int HIGHEST = 65_535;

  static Port parse(String text) {
    if (!text.matches("[0-9]{1,5}") || Integer.parseInt(text) > HIGHEST) {
      throw new IllegalArgumentException(
          Names.quote(text) + " is not a port. Give 1 to 65535, or 0 for a free one.");
    }
    return new Port(Integer.parseInt(text));
  }
}
