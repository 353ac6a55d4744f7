package dev.loadline.app.internal.http;

import dev.loadline.app.internal.export.Export;
import dev.loadline.app.internal.export.ExportException;
import dev.loadline.app.internal.protocol.FileFrames;
import dev.loadline.app.internal.protocol.FileType;
import dev.loadline.store.Column;
import dev.loadline.store.internal.batch.Batches;
import dev.loadline.store.internal.parallel.QueryResources;
import dev.loadline.store.internal.value.Names;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.http.QuotedQualityCSV;

/** Rows as a file, to a client that asks for one with {@code format} or {@code Accept}. */
record FileResponse(Exchange exchange, FileType type, boolean isFramed) {

  /** Empty if the client wants JSON. */
  static Optional<FileResponse> askedFor(Exchange exchange) {
    String format = exchange.parameter("format").orElse(null);
    if (format != null) {
      Optional<FileType> type = FileType.first(each -> each.toString().equals(format));
      if (type.isEmpty() && !format.equals("json")) {
        throw new IllegalArgumentException(
            Names.quote(format)
                + " is not a format. Choose json, csv, raw-csv, jsonl, parquet or xlsx.");
      }
      return type.map(each -> new FileResponse(exchange, each, false));
    }
    QuotedQualityCSV accepted = new QuotedQualityCSV();
    accepted.addValue(Objects.requireNonNullElse(exchange.context().header("Accept"), ""));
    for (String range : accepted) {
      String name = range.split(";", 2)[0].toLowerCase(Locale.ROOT);
      Optional<FileType> type =
          FileType.first(each -> name.equals(each.mediaType()) || name.equals(each.framed()));
      if (type.isPresent() || name.equals(Exchange.JSON) || name.equals("*/*")) {
        return type.map(each -> new FileResponse(exchange, each, name.equals(each.framed())));
      }
    }
    return Optional.empty();
  }

  void send(List<Column> columns, Batches rows, QueryResources resources) throws IOException {
    Export export = new Export(type, columns, rows, resources.workerPool());
    if (isFramed) {
      sendFrames(export);
    } else {
      OutputStream body = begin(exchange, "rows", type);
      export.writeTo((bytes, length, count) -> body.write(bytes, 0, length));
      body.close();
    }
  }

  private void sendFrames(Export export) throws IOException {
    DataOutputStream body = new DataOutputStream(exchange.stream(type.framed()));
    try {
      export.writeTo((bytes, length, count) -> FileFrames.write(body, bytes, length, count));
    } catch (Problem | ExportException failure) {
      if (exchange.hasBegun()) {
        FileFrames.write(body, String.valueOf(failure.getMessage()), FileFrames.LAST);
        exchange.flush();
      }
      throw failure;
    }
    FileFrames.write(body, "", FileFrames.LAST);
    body.close();
  }

  /** A workbook's limits show only at its end. */
  boolean needsSpool() {
    return type == FileType.XLSX && !isFramed;
  }

  static OutputStream begin(Exchange exchange, String name, FileType type) throws IOException {
    exchange
        .context()
        .header("Content-Disposition", "attachment; filename=" + name + "." + type.ending());
    return exchange.stream(
        type.mediaType() + (type.mediaType().startsWith("text/") ? "; charset=utf-8" : ""));
  }
}
