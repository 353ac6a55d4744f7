package dev.loadline.processor.source;

/** How a source spells values. */
public final class TextFormat {

  public static final TextFormat DEFAULT = new TextFormat();

  private TextFormat() {}
}
