package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.XlsxSource;
import dev.loadline.processor.source.Source;
import java.nio.file.Path;

/** Reads a topic's {@code xlsx}. */
final class XlsxReader {

  private XlsxReader() {}

  static Source read(Setting xlsx, Section topic, Path folder) {
    FileOptions options =
        new FileOptions(xlsx, "sheet", "skipRows", "header", "columns", "totalsRow");
    Section section = options.section();
    XlsxSource source = section.required("path").as(path -> XlsxSource.at(folder, path));
    section.ifPresent("sheet", sheet -> source.sheet(sheet.text()));
    section.ifPresent("skipRows", rows -> source.skipRows((int) rows.whole(0, Integer.MAX_VALUE)));
    section.ifPresent("header", header -> source.header(header.flag()));
    section.ifPresent("columns", columns -> source.columns(columns.texts()));
    section.ifPresent("totalsRow", row -> source.totalsRow(CsvReader.totalsRow(row)));
    return options.build(source, topic);
  }
}
