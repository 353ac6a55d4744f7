package dev.loadline.processor.internal.storage;

import java.util.regex.Pattern;

/** A file inside a zip archive is named like {@code in/a.zip!/trades.csv}. */
public final class EntryNames {

  private static final Pattern ENTRY = Pattern.compile("(?is)(?<=\\.zip)!/.*");

  private EntryNames() {}

  public static boolean isArchive(String file) {
    return file.regionMatches(true, file.length() - 4, ".zip", 0, 4);
  }

  public static String of(String archive, String entry) {
    return archive + "!/" + entry;
  }

  /** The file that was delivered: an entry's archive, and any other file itself. */
  public static String deliveredAs(String name) {
    return ENTRY.matcher(name).replaceFirst("");
  }
}
