package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.FileSourceBuilder;
import dev.loadline.connectors.files.Require;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Reads what all file sources have: how values are spelled, and the {@code require} beside. */
final class FileOptions {

  private static final List<String> SPELLING =
      List.of(
          "decimalMark",
          "dateOrder",
          "timeZone",
          "nullMarkers",
          "datePatterns",
          "timestampPatterns");

  private final Setting whole;
  private final Section section;
  private TextFormat format = TextFormat.DEFAULT;

  /** With the keys of the format's own, other than {@code path}. */
  FileOptions(Setting whole, String... keys) {
    this("path", whole, keys);
  }

  /** For a source that says under another key where it is. */
  FileOptions(String place, Setting whole, String... keys) {
    this.whole = whole;
    section =
        new Section(
            whole,
            Stream.of(List.of(place), List.of(keys), SPELLING).flatMap(List::stream).toList());
    change("decimalMark", (format, mark) -> format.withDecimalMark(mark.character()));
    change("dateOrder", (format, order) -> format.withDateOrder(dateOrder(order)));
    change("timeZone", (format, zone) -> format.withTimeZone(zone.zone()));
    change("nullMarkers", (format, markers) -> format.withNullMarkers(markers.texts()));
    change("datePatterns", (format, patterns) -> format.withDatePatterns(patterns.texts()));
    change("timestampPatterns", (format, times) -> format.withTimestampPatterns(times.texts()));
  }

  Section section() {
    return section;
  }

  TextFormat format() {
    return format;
  }

  Source build(FileSourceBuilder<?> source, Section topic) {
    topic.ifPresent("require", require -> require(require).ifPresent(source::require));
    try {
      return source.format(format).build();
    } catch (IllegalArgumentException e) {
      throw whole.mistake(String.valueOf(e.getMessage()));
    }
  }

  static Charset charset(Setting encoding) {
    try {
      return Charset.forName(encoding.text());
    } catch (IllegalArgumentException unknown) {
      throw encoding.wrongText("a character set, such as UTF-8 or windows-1252");
    }
  }

  private void change(String key, BiFunction<TextFormat, Setting, TextFormat> change) {
    section.ifPresent(key, setting -> format = change.apply(format, setting));
  }

  private static Optional<Require> require(Setting setting) {
    Section section = setting.section("marker", "files", "manifest");
    if (setting.entries().isEmpty()) {
      throw setting.mistake("require needs one of the keys marker, files or manifest.");
    }
    return Stream.of(
            section.optional("marker", marker -> Require.marker(marker.text())),
            section.optional("files", files -> Require.files(files.texts())),
            section.optional("manifest", manifest -> Require.manifest(manifest.text())))
        .flatMap(Optional::stream)
        .reduce(Require::and);
  }

  private static TextFormat.DateOrder dateOrder(Setting order) {
    return TextFormat.DateOrder.valueOf(order.oneOf("dmy", "mdy").toUpperCase(Locale.ROOT));
  }
}
