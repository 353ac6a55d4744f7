package dev.loadline.processor.source;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes a set of records before they come. Start from {@link #of}. */
public final class Header {

  private final List<String> fields;
  private final @Nullable String file;
  private final Map<String, Object> pathValues;
  private final TextFormat format;
  private final @Nullable LookAhead lookAhead;

  private Header(
      List<String> fields,
      @Nullable String file,
      Map<String, Object> pathValues,
      TextFormat format,
      @Nullable LookAhead lookAhead) {
    this.fields = List.copyOf(fields);
    this.file = file;
    this.pathValues = Collections.unmodifiableMap(new HashMap<>(pathValues));
    this.format = format;
    this.lookAhead = lookAhead;
  }

  public static Header of(List<String> fields) {
    return new Header(fields, null, Map.of(), TextFormat.DEFAULT, null);
  }

  public Header inFile(String name, Map<String, Object> values) {
    return new Header(fields, name, values, format, lookAhead);
  }

  public Header withFormat(TextFormat textFormat) {
    return new Header(fields, file, pathValues, textFormat, lookAhead);
  }

  public Header withLookAhead(LookAhead again) {
    return new Header(fields, file, pathValues, format, again);
  }

  /** The source's column names, in the records' order. */
  public List<String> fields() {
    return fields;
  }

  /** The file's name as users know it; null if the records are no file's. */
  public @Nullable String file() {
    return file;
  }

  /**
   * What the file's path says of each placeholder, in the placeholder's type. A Hive folder may say
   * null.
   */
  public Map<String, Object> pathValues() {
    return pathValues;
  }

  /** How text cells are read. */
  public TextFormat format() {
    return format;
  }

  /** Null if the records can be read only once. */
  public @Nullable LookAhead lookAhead() {
    return lookAhead;
  }
}
