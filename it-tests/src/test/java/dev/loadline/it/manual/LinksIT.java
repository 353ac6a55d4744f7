package dev.loadline.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinksIT {

  private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```.*?^ *```");
  private static final Pattern RELATIVE_LINK = Pattern.compile("\\]\\((?![a-z]+:)([^)\\s]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
  private static final Pattern NAMED_PAGE = Pattern.compile("\\b(docs/[\\w-]+\\.md(?:#[\\w-]+)?)");

  @Test
  void everyRelativeLinkLeadsToAFileAndItsHeading() throws IOException {
    List<Path> pages = filesIn(CHECKOUT, ".*\\.md");
    assertThat(pages).contains(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("docs/dataset.md"));

    assertThat(pages).allSatisfy(page -> assertThat(brokenLinks(page)).isEmpty());
  }

  @Test
  void everyPageThatASourceNamesIsThere() throws IOException {
    List<String> named = new ArrayList<>();
    for (Path source : filesIn(CHECKOUT, "(?!LinksIT).*\\.(java|js|sh|yaml|xml|service)")) {
      named.addAll(found(NAMED_PAGE, Files.readString(source)));
    }

    assertThat(named)
        .contains("docs/runbook.md")
        .allSatisfy(
            page -> assertThat(leadsSomewhere(CHECKOUT.resolve("README.md"), page)).isTrue());
  }

  @Test
  void aMissingFileAndAMissingHeadingAreFound(@TempDir Path folder) throws IOException {
    Path page =
        Files.writeString(
            folder.resolve("a.md"),
            """
            ## What `moves`, and when
            [1](#what-moves-and-when) [2](a.md) [3](b.md) [4](a.md#comment) [5](https://example.com)
            ```sh
            # comment
            ```
            """);

    assertThat(brokenLinks(page)).containsExactly("b.md", "a.md#comment");
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : found(RELATIVE_LINK, prose(page))) {
      if (!leadsSomewhere(page, link)) {
        broken.add(link);
      }
    }
    return broken;
  }

  private static boolean leadsSomewhere(Path page, String link) throws IOException {
    String[] parts = link.split("#", 2);
    Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
    return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
  }

  /** As GitHub makes them. */
  private static List<String> anchors(Path page) throws IOException {
    return found(HEADING, prose(page)).stream()
        .map(text -> text.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) throws IOException {
    return FENCED.matcher(Files.readString(page)).replaceAll("");
  }

  private static List<String> found(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }

  /** Enters neither hidden folders nor the build's, in which other tests make and remove files. */
  private static List<Path> filesIn(Path folder, String names) throws IOException {
    List<Path> files = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.toList()) {
        String name = entry.getFileName().toString();
        if (Files.isDirectory(entry) && !name.startsWith(".") && !name.equals("target")) {
          files.addAll(filesIn(entry, names));
        } else if (name.matches(names)) {
          files.add(entry);
        }
      }
    }
    return files;
  }
}
