package dev.loadline.app.internal.protocol;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/** The kinds of file that rows are exported as. */
public enum FileType {
  /** Safe in a spreadsheet. */
  CSV("csv", "text/csv"),
  /** With all text exactly as it is. */
  RAW_CSV("csv", "text/csv"),
  JSONL("jsonl", "application/x-ndjson"),
  PARQUET("parquet", "application/vnd.apache.parquet"),
  XLSX("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet");

  private final String ending;
  private final String mediaType;

  FileType(String ending, String mediaType) {
    this.ending = ending;
    this.mediaType = mediaType;
  }

  public static Optional<FileType> ofEnding(String ending) {
    return first(type -> type.ending.equalsIgnoreCase(ending));
  }

  /** The first that fits, so never the raw CSV where the safe one will do. */
  public static Optional<FileType> first(Predicate<FileType> fits) {
    return Arrays.stream(values()).filter(fits).findFirst();
  }

  public String ending() {
    return ending;
  }

  public String mediaType() {
    return mediaType;
  }

  /** The media type of such a file in {@link FileFrames}. */
  public String framed() {
    return "application/vnd.loadline.frames." + toString();
  }

  /** As the parameter {@code format} has it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
