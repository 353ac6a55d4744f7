package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.files.TotalsRow;
import dev.loadline.processor.source.Source;
import java.nio.file.Path;
import java.util.Locale;

/** Reads a topic's {@code csv}. */
final class CsvReader {

  private CsvReader() {}

  static Source read(Setting csv, Section topic, Path folder) {
    FileOptions options =
        new FileOptions(
            csv,
            "delimiter",
            "quote",
            "escape",
            "comment",
            "trim",
            "encoding",
            "skipRows",
            "header",
            "columns",
            "totalsRow",
            "entries");
    Section section = options.section();
    CsvSource source = section.required("path").as(path -> CsvSource.at(folder, path));
    section.ifPresent("delimiter", delimiter -> source.delimiter(delimiter.character()));
    section.ifPresent("quote", quote -> quote(quote, source));
    section.ifPresent("escape", escape -> source.escape(escape.character()));
    section.ifPresent("comment", comment -> source.comment(comment.character()));
    section.ifPresent("trim", trim -> source.trim(trim.flag()));
    section.ifPresent("encoding", encoding -> source.encoding(FileOptions.charset(encoding)));
    section.ifPresent("skipRows", rows -> source.skipRows((int) rows.whole(0, Integer.MAX_VALUE)));
    section.ifPresent("header", header -> source.header(header.flag()));
    section.ifPresent("columns", columns -> source.columns(columns.texts()));
    section.ifPresent("totalsRow", row -> source.totalsRow(totalsRow(row)));
    section.ifPresent("entries", entries -> source.entries(entries.texts()));
    return options.build(source, topic);
  }

  static TotalsRow totalsRow(Setting row) {
    return TotalsRow.valueOf(row.oneOf("reject", "skip", "load").toUpperCase(Locale.ROOT));
  }

  private static void quote(Setting quote, CsvSource source) {
    if (quote.text().equalsIgnoreCase("none")) {
      source.withoutQuotes();
    } else if (quote.text().length() == 1) {
      source.quote(quote.character());
    } else {
      throw quote.wrongText("one character, or none");
    }
  }
}
