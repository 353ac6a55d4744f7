package dev.loadline.connectors.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A kind of file that is not text, known by its first bytes.
 *
 * @param description such as "a zip archive"
 * @param advice a sentence on how to get at its rows
 */
public record BinaryKind(String description, String advice) {

  /** How many of a file's first bytes {@link #of} looks at. */
  public static final int TELLING_BYTES = 4096;

  private static final String SAVE = "Save the sheet as CSV or .xlsx.";
  private static final String UNPACK = "Unpack it, and name the files inside.";
  private static final String REPACK = "Unpack it, or compress it once with gzip or zstd.";
  private static final String EXPORT = "Export its rows as CSV, JSON or Parquet.";
  private static final int MOST_CONTROLS_IN_TEXT = 8;

  private static final List<Signature> SIGNATURES =
      List.of(
          sign(
              "PK\\x03\\x04.*(xl/|\\[Content_Types])",
              "an Excel or other Office file",
              "Read a workbook with xlsx."),
          sign("PK\\x03\\x04.*opendocument", "an OpenDocument file", SAVE),
          sign(
              "PK(\\x03\\x04|\\x05\\x06|\\x07\\x08)",
              "a zip archive",
              "Unpack it, or give it a name that ends in .zip."),
          sign("\\xD0\\xCF\\x11\\xE0", "an Excel or other Office file", SAVE),
          sign("PAR[1E][\\x00-\\x08\\x15]", "a Parquet file", "Read it with parquet, unpacked."),
          sign(".{257}ustar(\\x00|  \\x00)", "a tar archive", UNPACK),
          sign("7z\\xBC\\xAF\\x27\\x1C", "a 7-Zip archive", UNPACK),
          sign("Rar!\\x1A\\x07", "a RAR archive", UNPACK),
          sign("\\x1F\\x8B", "a gzip file", REPACK),
          sign("\\x28\\xB5\\x2F\\xFD", "a zstd file", REPACK),
          sign("BZh[1-9]1AY&SY", "a bzip2 file", REPACK),
          sign("\\xFD7zXZ\\x00", "an xz file", REPACK),
          sign("\\x04\\x22\\x4D\\x18", "an LZ4 file", REPACK),
          sign("Obj\\x01.*avro\\.", "an Avro file", EXPORT),
          sign("ARROW1\\x00", "an Arrow file", EXPORT),
          sign("SQLite format 3\\x00", "a SQLite database", EXPORT),
          sign("%PDF-\\d", "a PDF document", EXPORT),
          sign("\\x89PNG|\\xFF\\xD8\\xFF", "an image", "Check the path."));

  /** A byte-order mark, or a line end of UTF-16 or UTF-32. Such text may hold any byte. */
  private static final Pattern WIDE_TEXT =
      Pattern.compile(
          "\\A(\\xFF\\xFE|\\xFE\\xFF|\\x00\\x00\\xFE\\xFF)|[\\r\\n]\\x00|\\x00[\\r\\n]");

  private record Signature(Pattern start, BinaryKind kind) {}

  /** Empty if the bytes may be text. */
  public static Optional<BinaryKind> of(byte[] start) {
    String bytes = new String(start, ISO_8859_1);
    for (Signature signature : SIGNATURES) {
      if (signature.start().matcher(bytes).lookingAt()) {
        return Optional.of(signature.kind());
      }
    }
    boolean binary =
        bytes.chars().filter(c -> c < ' ').distinct().count() > MOST_CONTROLS_IN_TEXT
            && !WIDE_TEXT.matcher(bytes).find();
    return binary ? Optional.of(new BinaryKind("binary data", EXPORT)) : Optional.empty();
  }

  private static Signature sign(String start, String description, String advice) {
    return new Signature(
        Pattern.compile(start, Pattern.DOTALL), new BinaryKind(description, advice));
  }
}
