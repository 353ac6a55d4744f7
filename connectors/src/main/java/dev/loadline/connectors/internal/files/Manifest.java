package dev.loadline.connectors.internal.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A producer's list of files and their record counts: a UTF-8 CSV file of {@code file,rows}. */
final class Manifest {

  private static final long MOST_BYTES = 16_000_000;

  private final FoundFile source;
  private final Site site;

  /** A listed file that is there. */
  record Entry(FoundFile file, long rows, FoundFile manifest) {

    void checkCount(long count) {
      if (count != rows) {
        throw FileErrors.of(
            ErrorCode.INCOMPLETE,
            file.name(),
            "has %s %s, but %s says %s. See if the file was cut short, or correct the manifest."
                .formatted(count, count == 1 ? "row" : "rows", Names.quote(manifest.name()), rows));
      }
    }
  }

  Manifest(FoundFile source, Site site) {
    this.site = site;
    this.source = source;
  }

  /** Adds an error for each file that is listed but missing, or that matches but is not listed. */
  List<Entry> compare(Folder folder, List<FoundFile> matching, List<LoadError> errors) {
    Map<Path, Long> listed = read(folder);
    List<Entry> entries = new ArrayList<>();
    listed.forEach(
        (path, rows) ->
            site.file(folder, path)
                .ifPresentOrElse(
                    file -> entries.add(new Entry(file, rows, source)),
                    () -> errors.add(missing(folder.nameOf(path)))));
    matching.stream()
        .filter(file -> !listed.containsKey(file.path()))
        .forEach(file -> errors.add(unlisted(file, Names.quote(source.name()))));
    return entries;
  }

  static LoadError unlisted(FoundFile file, String manifest) {
    return incomplete(file.name(), "is not listed in " + manifest + ". List it, or move it away.");
  }

  private LoadError missing(String name) {
    return incomplete(
        name,
        "is listed in %s, but is missing.%s"
            .formatted(Names.quote(source.name()), FileErrors.ONCE_IT_IS_THERE));
  }

  private static LoadError incomplete(String name, String rest) {
    return FileErrors.of(ErrorCode.INCOMPLETE, name, rest).errors().getFirst();
  }

  private Map<Path, Long> read(Folder folder) {
    List<CsvRecord> rows = rows();
    List<String> first =
        rows.isEmpty() ? List.of() : rows.getFirst().getFields().stream().map(Names::fold).toList();
    boolean hasHeader = first.containsAll(List.of("file", "rows"));
    int fileAt = hasHeader ? first.indexOf("file") : 0;
    int countAt = hasHeader ? first.indexOf("rows") : 1;
    Map<Path, Long> listed = new LinkedHashMap<>();
    for (CsvRecord row : rows.subList(hasHeader ? 1 : 0, rows.size())) {
      if (row.getFieldCount() != (hasHeader ? first.size() : 2)
          || row.getField(fileAt).isBlank()
          || !row.getField(countAt).strip().matches("[0-9]{1,18}")) {
        throw malformed(row, "A manifest's row is a file and its count, like trades.csv,1000.");
      }
      Path path = locate(folder, row.getField(fileAt).strip());
      if (listed.put(path, Long.valueOf(row.getField(countAt).strip())) != null) {
        throw malformed(row, Names.quote(folder.nameOf(path)) + " is listed twice. Keep one row.");
      }
    }
    return listed;
  }

  /** A name starts at the manifest's folder, or else at the base folder. */
  private Path locate(Folder folder, String name) {
    Path beside = Folder.resolve(source.path().resolveSibling("."), name);
    Path fromBase = Folder.resolve(folder.base(), name);
    boolean besideFits = beside.startsWith(folder.root()) && site.has(beside);
    boolean baseFits = fromBase.startsWith(folder.root()) && site.has(fromBase);
    Path path = !besideFits && (baseFits || !beside.startsWith(folder.root())) ? fromBase : beside;
    folder.checkInside(path, ErrorCode.INCOMPLETE);
    return path;
  }

  private List<CsvRecord> rows() {
    if (source.stamp().size() > MOST_BYTES) {
      throw FileErrors.of(
          ErrorCode.INCOMPLETE, source.name(), "passes the limit of 16 MB for a manifest.");
    }
    try (InputStream bytes = Files.newInputStream(source.location());
        CsvReader<CsvRecord> csv =
            CsvReader.builder()
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .ofCsvRecord(StrictReader.of(bytes, StandardCharsets.UTF_8))) {
      List<CsvRecord> rows = new ArrayList<>();
      csv.forEach(rows::add);
      return rows;
    } catch (CsvParseException | UncheckedIOException e) {
      throw FileErrors.of(
          ErrorCode.INCOMPLETE,
          source.name(),
          "is no manifest. Write it as UTF-8 CSV of file,rows.");
    } catch (IOException e) {
      throw FileErrors.unreadable(source.name(), e);
    }
  }

  private LoadException malformed(CsvRecord row, String message) {
    return new MalformedFileException(ErrorCode.INCOMPLETE, row.getStartingLineNumber(), message)
        .inFile(source.name());
  }
}
