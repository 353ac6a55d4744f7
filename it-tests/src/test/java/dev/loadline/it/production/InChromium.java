package dev.loadline.it.production;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInfo;

/**
 * Tests of the console in headless Chromium. Each leaves its last screen in {@code target/console}.
 */
abstract class InChromium {
  private static final int PATIENCE_MILLIS = 60_000;

  private static Playwright playwright;
  private static Browser browser;

  private final List<String> scriptErrors = new ArrayList<>();
  final List<String> requests = new ArrayList<>();
  Page page;
  String home;

  @BeforeAll
  static void startBrowser() {
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .map(folder -> Path.of(folder, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    if (System.getenv("LOADLINE_REQUIRE_CHROMIUM") == null && chromium.isEmpty()) {
      System.err.println("Skipping the console's tests, since chromium is not on the PATH.");
      assumeTrue(false, "chromium is not on the PATH");
    }
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    browser =
        playwright
            .chromium()
            .launch(
                new BrowserType.LaunchOptions()
                    .setExecutablePath(chromium.orElseThrow())
                    .setArgs(
                        List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--disable-background-networking",
                            "--disable-component-update",
                            "--disable-sync")));
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
  }

  @AfterAll
  static void stopBrowser() {
    if (playwright != null) {
      playwright.close();
    }
  }

  void open(URI node, String token) {
    home = node + "/";
    page =
        browser.newPage(
            new Browser.NewPageOptions().setIgnoreHTTPSErrors(true).setViewportSize(1280, 800));
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(scriptErrors::add);
    page.onRequest(request -> requests.add(request.url()));
    page.navigate(home);
    signIn(token);
    assertThat(card("Needs attention")).isVisible();
  }

  @AfterEach
  void nothingRanAndNothingLeftTheNode(TestInfo test) {
    try (Page closing = page) {
      screenshot(test.getTestMethod().orElseThrow().getName());
      Assertions.assertThat(scriptErrors).isEmpty();
      Assertions.assertThat(requests).allMatch(url -> url.startsWith(home));
      Assertions.assertThat(closing.title()).isNotEqualTo("ran");
      assertThat(closing.locator("img")).hasCount(0);
    }
  }

  void screenshot(String name) {
    page.screenshot(
        new Page.ScreenshotOptions()
            .setFullPage(true)
            .setClip(0, 0, 1280, 1600)
            .setPath(Path.of("target/console", name + ".png")));
  }

  void signIn(String token) {
    page.getByLabel("Token").fill(token);
    page.getByLabel("Token").press("Enter");
  }

  /** Has the page do now what it does every few seconds. */
  void refresh() {
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))");
  }

  Locator calendarOf(String table) {
    return page.locator(".calendar:has(h3 :text-is('" + table + "'))");
  }

  Locator card(String title) {
    return page.locator("section:has(h2:has-text('" + title + "'))");
  }

  static Locator button(Locator within, String text) {
    return within.locator("button:text-is('" + text + "')");
  }

  List<String> downloadedLines(Locator button) throws IOException {
    return Files.readAllLines(page.waitForDownload(button::click).path());
  }
}
