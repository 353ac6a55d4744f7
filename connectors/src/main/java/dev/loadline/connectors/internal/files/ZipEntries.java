package dev.loadline.connectors.internal.files;

import dev.loadline.store.internal.value.Names;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FilenameUtils;

/**
 * Chooses the files of a zip archive that a topic reads.
 *
 * @param patterns names with {@code *} and {@code ?}, which count in any folder; none for all files
 */
public record ZipEntries(List<String> patterns) {

  public static final ZipEntries ALL = new ZipEntries(List.of());

  public ZipEntries {
    patterns = List.copyOf(patterns);
  }

  /** The archive's files, without the hidden ones that packing programs add. */
  public static List<String> visibleIn(ZipArchive zip) {
    return zip.names().stream()
        .filter(
            name ->
                Arrays.stream(name.split("/"))
                    .noneMatch(
                        part ->
                            part.equals("__MACOSX")
                                || (!part.equals(".") && TemporaryNames.hides(part))))
        .toList();
  }

  /** One at least, in name order. */
  List<String> in(ZipArchive zip) throws BadContentException {
    List<String> all = visibleIn(zip);
    if (zip.names().contains("[Content_Types].xml")) {
      throw new BadContentException(
          "is an Excel or other Office file, not text. Read a workbook with xlsx.");
    }
    if (all.isEmpty()) {
      throw new BadContentException("is a zip archive that holds no file. Pack it again.");
    }
    if (patterns.isEmpty()
        && all.stream()
                .map(name -> Names.fold(name.replaceFirst("(?s).*\\.", "")))
                .distinct()
                .count()
            > 1) {
      throw new BadContentException(
          "holds files of several kinds: %s. Name those to read in entries, as in entries: [\"*.csv\"]."
              .formatted(Names.list(all)));
    }
    List<String> chosen = all.stream().filter(this::takes).toList();
    if (chosen.isEmpty()) {
      throw new BadContentException(
          "holds %s, but nothing that matches %s. Correct entries, or the archive."
              .formatted(Names.list(all), Names.list(patterns)));
    }
    return chosen;
  }

  public boolean takes(String entry) {
    return patterns.isEmpty()
        || patterns.stream()
            .anyMatch(
                pattern ->
                    FilenameUtils.wildcardMatch(entry, pattern)
                        || FilenameUtils.wildcardMatch(entry, "*/" + pattern));
  }
}
