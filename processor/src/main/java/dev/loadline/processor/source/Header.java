package dev.loadline.processor.source;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a set of records before they come. Start from {@link #of}.
 *
 * @param fields the source's column names, in the records' order
 * @param file the file's name as users know it; null if the records are no file's
 * @param pathValues what the file's path says of each placeholder, in the placeholder's type
 * @param format how text cells are read
 * @param lookAhead null if the records can be read only once
 */
public record Header(
    List<String> fields,
    @Nullable String file,
    Map<String, Object> pathValues,
    TextFormat format,
    @Nullable LookAhead lookAhead) {

  public Header {
    fields = List.copyOf(fields);
    pathValues = Map.copyOf(pathValues);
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
}
