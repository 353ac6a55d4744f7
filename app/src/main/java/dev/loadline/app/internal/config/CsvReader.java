package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.files.Require;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.source.TextFormat;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Reads a topic's {@code csv}, and the {@code require} beside it. */
final class CsvReader {

  private final Section section;
  private TextFormat format = TextFormat.DEFAULT;

  private CsvReader(Section section) {
    this.section = section;
  }

  static Source read(Setting csv, Section topic, Path folder) {
    Section section =
        csv.section(
            "path",
            "delimiter",
            "quote",
            "encoding",
            "decimalMark",
            "timeZone",
            "nullMarkers",
            "datePatterns",
            "timestampPatterns");
    TextFormat format = new CsvReader(section).format();
    CsvSource source = section.required("path").as(path -> CsvSource.at(folder, path));
    section.ifPresent("delimiter", delimiter -> source.delimiter(delimiter.character()));
    section.ifPresent("quote", quote -> source.quote(quote.character()));
    section.ifPresent("encoding", encoding -> source.encoding(charset(encoding)));
    topic.ifPresent("require", require -> require(require).ifPresent(source::require));
    try {
      return source.format(format).build();
    } catch (IllegalArgumentException e) {
      throw csv.mistake(String.valueOf(e.getMessage()));
    }
  }

  private TextFormat format() {
    change("decimalMark", (format, mark) -> format.withDecimalMark(mark.character()));
    change("timeZone", (format, zone) -> format.withTimeZone(zone(zone)));
    change("nullMarkers", (format, markers) -> format.withNullMarkers(markers.texts()));
    change("datePatterns", (format, patterns) -> format.withDatePatterns(patterns.texts()));
    change("timestampPatterns", (format, times) -> format.withTimestampPatterns(times.texts()));
    return format;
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

  private static Charset charset(Setting encoding) {
    try {
      return Charset.forName(encoding.text());
    } catch (IllegalArgumentException unknown) {
      throw encoding.wrongText("a character set, such as UTF-8 or windows-1252");
    }
  }

  private static ZoneId zone(Setting zone) {
    try {
      return ZoneId.of(zone.text());
    } catch (DateTimeException unknown) {
      throw zone.wrongText("a time zone, such as Europe/Rome, UTC or +01:00");
    }
  }
}
