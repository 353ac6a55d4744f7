package dev.loadline.connectors.internal.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.loadline.processor.command.ErrorCode;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.LoadException;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.store.internal.value.Names;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A producer's list of files: UTF-8 CSV of {@code file,rows}, and perhaps {@code bytes,sha256}. */
final class DeliveryManifest {

  private static final long MOST_BYTES = 16_000_000;
  private static final List<String> COLUMNS = List.of("file", "rows", "bytes", "sha256");
  private static final String COUNT = "[0-9]{1,18}";

  private final FoundFile source;
  private final TopicLocation location;

  /** What a manifest says of one file. Its size and hash are of the bytes as they are stored. */
  record Listing(long rows, @Nullable Long bytes, @Nullable String sha256) {}

  /** A listed file that is there. */
  record Entry(FoundFile file, Listing listing, FoundFile manifest) {

    /** For a file that has been read, and had so many records. */
    void checkContent(long count) {
      if (count != listing.rows()) {
        throw mismatch(count + (count == 1 ? " row" : " rows"), listing.rows());
      }
      if (listing.sha256() != null) {
        String sha256 = sha256();
        file.checkUnchanged();
        if (!sha256.equals(listing.sha256())) {
          throw mismatch("the SHA-256 " + sha256, listing.sha256());
        }
      }
    }

    private String sha256() {
      MessageDigest digest = Sha256.digest();
      try (InputStream bytes = new DigestInputStream(file.open(0), digest)) {
        bytes.transferTo(OutputStream.nullOutputStream());
      } catch (IOException e) {
        file.checkUnchanged();
        throw FileErrors.unreadable(file.name(), e);
      }
      return HexFormat.of().formatHex(digest.digest());
    }

    private Optional<LoadError> wrongSize() {
      long size = file.stamp().size();
      return Optional.ofNullable(listing.bytes())
          .filter(bytes -> bytes != size)
          .map(
              bytes ->
                  mismatch(size + (size == 1 ? " byte" : " bytes"), bytes).errors().getFirst());
    }

    private LoadException mismatch(String has, Object listed) {
      return FileErrors.of(
          ErrorCode.INCOMPLETE,
          file.name(),
          "has %s, but %s says %s. See if the file was cut short, or correct the manifest."
              .formatted(has, Names.quote(manifest.name()), listed));
    }
  }

  DeliveryManifest(FoundFile source, TopicLocation location) {
    this.location = location;
    this.source = source;
  }

  /**
   * Adds an error for each file that is missing, has another size, or matches but is not listed.
   */
  List<Entry> compare(RootFolder folder, List<FoundFile> matching, List<LoadError> errors) {
    Map<Path, Listing> listed = read(folder);
    List<Entry> entries = new ArrayList<>();
    listed.forEach(
        (path, listing) ->
            location
                .file(folder, path)
                .ifPresentOrElse(
                    file -> entries.add(new Entry(file, listing, source)),
                    () -> errors.add(missing(folder.nameOf(path)))));
    entries.forEach(entry -> entry.wrongSize().ifPresent(errors::add));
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

  private Map<Path, Listing> read(RootFolder folder) {
    List<CsvRecord> rows = rows();
    List<String> first =
        rows.isEmpty() ? List.of() : rows.getFirst().getFields().stream().map(Names::fold).toList();
    boolean hasHeader = first.containsAll(List.of("file", "rows"));
    List<String> names =
        hasHeader ? first : COLUMNS.subList(0, Math.clamp(first.size(), 2, COLUMNS.size()));
    Map<Path, Listing> listed = new LinkedHashMap<>();
    for (CsvRecord row : rows.subList(hasHeader ? 1 : 0, rows.size())) {
      if (row.getFieldCount() != names.size()
          || cell(row, names, "file").isEmpty()
          || !cell(row, names, "rows").matches(COUNT)) {
        throw malformed(row, "A manifest's row is a file and its count, like trades.csv,1000.");
      }
      Path path = locate(folder, cell(row, names, "file"));
      if (listed.put(path, listing(row, names)) != null) {
        throw malformed(row, Names.quote(folder.nameOf(path)) + " is listed twice. Keep one row.");
      }
    }
    return listed;
  }

  private Listing listing(CsvRecord row, List<String> names) {
    String bytes = cell(row, names, "bytes");
    String sha256 = cell(row, names, "sha256").toLowerCase(Locale.ROOT);
    if (!bytes.isEmpty() && !bytes.matches(COUNT)) {
      throw malformed(
          row, "bytes is " + Names.quote(bytes) + ". Write the file's size in digits, or nothing.");
    }
    if (!sha256.isEmpty() && !sha256.matches("[0-9a-f]{64}")) {
      throw malformed(
          row, "sha256 is " + Names.quote(sha256) + ". Write 64 hexadecimal digits, or nothing.");
    }
    return new Listing(
        Long.parseLong(cell(row, names, "rows")),
        bytes.isEmpty() ? null : Long.valueOf(bytes),
        sha256.isEmpty() ? null : sha256);
  }

  private static String cell(CsvRecord row, List<String> names, String name) {
    return names.contains(name) ? row.getField(names.indexOf(name)).strip() : "";
  }

  /** A name starts at the manifest's folder, or else at the base folder. */
  private Path locate(RootFolder folder, String name) {
    Path beside = RootFolder.resolve(source.path().resolveSibling("."), name);
    Path fromBase = RootFolder.resolve(folder.base(), name);
    boolean besideFits = beside.startsWith(folder.root()) && location.has(beside);
    boolean baseFits = fromBase.startsWith(folder.root()) && location.has(fromBase);
    Path path = !besideFits && (baseFits || !beside.startsWith(folder.root())) ? fromBase : beside;
    folder.checkInside(path, ErrorCode.INCOMPLETE);
    return path;
  }

  private List<CsvRecord> rows() {
    if (source.stamp().size() > MOST_BYTES) {
      throw FileErrors.of(
          ErrorCode.INCOMPLETE, source.name(), "passes the limit of 16 MB for a manifest.");
    }
    try (InputStream stored = source.open(0);
        CsvReader<CsvRecord> csv =
            CsvReader.builder()
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .detectBomHeader(true)
                .ofCsvRecord(new ByteArrayInputStream(stored.readAllBytes()))) {
      List<CsvRecord> rows = new ArrayList<>();
      csv.forEach(rows::add);
      return rows;
    } catch (CsvParseException | UncheckedIOException e) {
      throw FileErrors.of(
          ErrorCode.INCOMPLETE,
          source.name(),
          "is no manifest. Write it as UTF-8 CSV of file,rows.");
    } catch (IOException e) {
      source.checkUnchanged();
      throw FileErrors.unreadable(source.name(), e);
    }
  }

  private LoadException malformed(CsvRecord row, String message) {
    return new MalformedFileException(ErrorCode.INCOMPLETE, row.getStartingLineNumber(), message)
        .inFile(source.name());
  }
}
