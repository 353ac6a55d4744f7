package dev.loadline.it.production;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.assertions.LocatorAssertions;
import dev.loadline.it.fixture.SharedBroker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** An operator's morning in the console. Each test changes only days that no other looks at. */
@ExtendWith(SharedBroker.Resolver.class)
class ConsoleOperatorIT extends InChromium {
  private static NightShift night;

  @BeforeAll
  static void startNode(@TempDir Path folder, SharedBroker broker) throws Exception {
    night = new NightShift(folder, broker);
  }

  @AfterAll
  static void stopNode() {
    if (night != null) {
      night.close();
    }
  }

  @BeforeEach
  void open() {
    open(night.node().url(), NightShift.TOKEN);
  }

  @Test
  void theOverviewBeginsWithWhatNeedsAPersonAndMarksEachKindOfDay() {
    assertThat(page.locator("section").first()).containsText("Needs attention");
    assertThat(attention("REPLACE trades Day=" + NightShift.FAILED)).containsText("n/a");
    assertThat(attention("OVERDUE").first()).containsText("landing Day=");
    assertThat(card("Watches")).containsText("rates/2026-02-30");
    assertThat(card("Watches")).containsText("rates/2026-01-05/_DONE");

    assertThat(day(NightShift.FAILED)).containsClass("failed");
    assertThat(day(NightShift.MISSING)).containsClass("missing");
    assertThat(day(NightShift.SHORT)).containsClass("short");
    Assertions.assertThat(
            Stream.of(
                    NightShift.FAILED,
                    NightShift.MISSING,
                    NightShift.SHORT,
                    "2026-01-17",
                    "2026-01-19")
                .map(
                    date ->
                        day(date)
                            .evaluate(
                                "day => getComputedStyle(day).color + getComputedStyle(day).background")))
        .doesNotHaveDuplicates();
    assertThat(calendarOf("Rates").locator(".overdue").first()).isVisible();
    assertThat(calendarOf("Rates")).not().containsText("January 2026");
  }

  @Test
  void aFailureIsFoundBehindManyCommands() {
    String failure = "REPLACE trades Day=" + NightShift.FAILED;
    page.getByText("All failures").click();

    // With newer failures to show, a slow search stops early and says so.
    for (int next = 2; !card("History").innerText().contains(failure); next++) {
      assertThat(card("History")).containsText("Older commands have not been searched yet.");
      page.getByText("Next page").click();
      assertThat(card("History")).containsText(Pattern.compile("Page " + next + "(?!\\d)"));
    }
  }

  @Test
  void aRefreshKeepsSelectionFocusAndScroll() {
    Locator failure = attention(NightShift.FAILED).locator("a");
    failure.focus();
    failure.selectText();
    page.evaluate("scrollTo(0, 120)");

    night.post("/v1/commands?wait=2m", "{\"operation\": \"REBUILD\", \"topics\": [\"ticks\"]}");
    refresh();

    assertThat(card("Last operations")).containsText("REBUILD ticks");
    assertThat(failure).isFocused();
    Assertions.assertThat(page.evaluate("getSelection() + ' ' + scrollY"))
        .isEqualTo("REPLACE trades Day=" + NightShift.FAILED + " 120");
  }

  @Test
  void rejectsShowTheirRowsAPageAtATimeAndComeAsAFile() throws IOException {
    page.navigate(home + "#/operation?id=eod-" + NightShift.WITH_REJECTS);
    Locator rejects = card("Rejected rows");
    assertThat(rejects.locator("tbody tr").first()).containsText("t040,Rates,n/a");

    page.getByText("Next page").click();
    assertThat(rejects).containsText("101–130 of 130");
    Assertions.assertThat(downloadedLines(button(rejects, "Download as CSV")))
        .hasSize(1 + NightShift.REJECTS)
        .last()
        .asString()
        .endsWith("\"t169,FX,n/a\"");
  }

  @Test
  void errorsThatAreNotListedAreCounted() {
    night.writeTrades("2025-11-03", 1, "100", 150);
    night.post(
        "/v1/commands",
        """
        {"id": "twice", "operation": "LOAD", "topics": ["trades"], "scope": {"Day": "2025-11-03"}, "maxRejects": 150, "dryRun": true}""");
    night.replace("twice", "2025-11-03", 150);
    refresh();
    page.getByText("Day=2025-11-03 (dry run)").click();

    assertThat(card("Rejected rows")).containsText("50 more errors not listed");
  }

  @Test
  void aShortDayStandsOutInTheChart() {
    page.navigate(home + "#/tables?table=Trades");

    page.locator(".chart .short").last().click();
    assertThat(card("Trades")).containsText("Day=" + NightShift.SHORT);
    assertThat(card("Trades")).containsText("Rows 1–6 of 6");
  }

  @Test
  void aFailedLoadRunsAgainAfterItsDryRun() {
    String day = "2025-11-04";
    night.writeTrades(day, 3, "100", 1);
    night.replace("late", day, 0);
    refresh();
    button(attention(day), "Run again…").click();
    assertThat(dialog()).containsText("t003,FX,n/a");

    dialog().getByLabel("Bad rows to allow").fill("1");
    dialog().getByLabel("Bad rows to allow").press("Enter");
    assertThat(dialog().locator("tbody tr").first()).containsText("Trades3000");
    screenshot("dryRun");
    Assertions.assertThat(night.totalOf(day)).isEqualTo("null");
    commit("Run it");

    assertThat(card("REPLACE trades")).containsText("The desk agreed.");
    Assertions.assertThat(night.totalOf(day)).isEqualTo("300.00");
    page.getByText("Overview").click();
    assertThat(attention(NightShift.FAILED)).isVisible();
    assertThat(attention(day)).hasCount(0);

    night.writeTrades(day, 4, "100", 0);
    openOperation("late");
    page.getByText("Run again…").click();
    commit("Run it");
    assertThat(card("REPLACE trades")).containsText("The desk agreed.");
    Assertions.assertThat(night.totalOf(day)).isEqualTo("400.00");
  }

  @Test
  void anUndoShowsItsRowsAndCommitsOnlyIfNothingHasChangedSince() {
    String day = "2026-01-07";
    night.writeTrades(day, NightShift.ROWS_A_DAY, "1", 0);
    night.replace("wrong", day, 0);
    openOperation("wrong");
    page.getByText("Undo…").click();
    assertThat(dialog().locator("tr:has-text('t000') del")).hasText("1.00");
    assertThat(dialog().locator("tr:has-text('t000') ins")).hasText("100.00");
    screenshot("undo");

    night.writeTrades(day, NightShift.ROWS_A_DAY, "2", 0);
    night.replace("meanwhile", day, 0);
    commit("Undo it");
    assertThat(dialog()).containsText("Something has changed since the dry run");
    Assertions.assertThat(night.totalOf(day)).isEqualTo("80.00");

    button(dialog(), "Try it out again").click();
    commit("Undo it");
    assertThat(card("RESTORE")).containsText("OK");
    Assertions.assertThat(night.totalOf(day)).isEqualTo("4000.00");
  }

  @Test
  void aTableIsShownAsItWasAndARowWithItsVersions() {
    String day = "2026-01-08";
    night.writeTrades(day, NightShift.ROWS_A_DAY, "7", 0);
    night.replace("restated", day, 0);
    page.navigate(home + "#/operation?id=restated");

    card("Tables").locator("tr:has-text('Trades')").getByText("Rows before").click();
    assertThat(page.locator(".past")).isVisible();
    assertThat(page.locator("tbody tr").first()).containsText("t000Rates100.00");
    screenshot("asOf");

    page.getByText("Trace").first().click();
    assertThat(page.locator("tbody tr")).containsText(new String[] {"eod-" + day, "restated"});
    assertThat(page.locator("tbody ins")).hasText("7.00");
  }

  @Test
  void aDateIsSealedAndUnsealed() {
    String day = "2026-01-09";
    day(day).click();
    page.getByText("Seal…").click();
    commit("Seal");
    assertThat(card("SEAL Day=" + day)).containsText("OK");
    night.writeTrades(day, NightShift.ROWS_A_DAY, "3", 0);
    Assertions.assertThat(night.replace("too late", day, 0).at("/errors/0/code").asText())
        .isEqualTo("SEALED");

    page.getByText("Overview").click();
    assertThat(day(day)).containsClass("sealed");
    page.navigate(home + "#/tables?table=Trades&where=Day%3D" + day);
    assertThat(card("Trades")).containsText("The desk agreed.");
    page.getByText("Unseal…").click();
    commit("Unseal");
    assertThat(card("UNSEAL Day=" + day)).containsText("OK");
    Assertions.assertThat(night.replace("too late", day, 0).path("status").asText())
        .isEqualTo("OK");
  }

  @Test
  void aWatchIsPausedAndResumed() {
    button(card("Watches"), "Pause…").click();
    commit("Pause");

    button(attention("PAUSED"), "Resume…").click();
    commit("Resume");

    assertThat(card("Last operations")).containsText("RESUME landing");
    assertThat(attention("PAUSED")).hasCount(0);
  }

  @Test
  void aRunningCommandIsCancelled() {
    night.post(
        "/v1/commands",
        "{\"id\": \"endless\", \"operation\": \"LOAD\", \"topics\": [\"jobs\"], \"rows\": [{\"Size\": 3}]}");
    refresh();

    button(card("Segments"), "Cancel…").click();
    button(dialog(), "Cancel the command").click();

    assertThat(card("Last operations").locator("tr:has-text('LOAD jobs')"))
        .containsText(Pattern.compile("FAILED.*cancelled"));
  }

  @Test
  void aFrozenNodeIsNoticedAndPagesComeBackWithIt() {
    assertThat(page.locator("#updated")).containsText("Updated");
    night.node().process().signal("STOP");
    try {
      refresh();
      assertThat(page.locator("#alarm")).containsText("has not answered within 4 seconds");
      assertThat(page.locator("main")).hasCSS("filter", "grayscale(1)");
      screenshot("frozen");

      page.getByText("Tables").first().click();
      assertThat(page.locator(".problem")).containsText("has not answered");
    } finally {
      night.node().process().signal("CONT");
    }

    assertThat(page.locator("tbody tr").first()).containsText("t000");
    assertThat(page.locator("#alarm")).isHidden();
  }

  @Test
  void noPageIsWiderThanItsWindow() {
    String days =
        IntStream.rangeClosed(1, 28)
            .mapToObj("\"2024-02-%02d\""::formatted)
            .collect(Collectors.joining(","));
    night.post(
        "/v1/commands?wait=2m",
        "{\"operation\": \"UNLOAD\", \"topics\": [\"trades\"], \"scope\": {\"Day\": ["
            + days
            + "]}}");
    page.navigate(home + "#/history");
    assertThat(card("History").locator("tr:has-text('UNLOAD') td").last())
        .isInViewport(new LocatorAssertions.IsInViewportOptions().setRatio(1));

    for (int width : List.of(1280, 390)) {
      page.setViewportSize(width, 800);
      for (String address :
          List.of(
              "",
              "history",
              "operation?id=eod-" + NightShift.FAILED,
              "graph",
              "tables?where=Day%3D" + NightShift.SHORT,
              "sql")) {
        page.navigate("about:blank");
        page.navigate(home + "#/" + address);
        assertThat(page.locator("section").first()).isVisible();
        screenshot(width + "-" + address.replaceFirst("\\?.*", ""));
        Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth"))
            .as(address)
            .isEqualTo(width);
      }
    }
  }

  /** The page before it stays until the outcome has come, and may have buttons of the same name. */
  private void openOperation(String id) {
    page.navigate(home + "#/operation?id=" + id);
    assertThat(page.locator("dt:text-is('Id') + dd")).hasText(id);
  }

  private Locator attention(String text) {
    return card("Needs attention").locator("tr:has-text('" + text + "')");
  }

  private Locator day(String date) {
    return calendarOf("Trades").locator("[data-key='" + date + "']");
  }

  private Locator dialog() {
    return page.locator("dialog");
  }

  private void commit(String verb) {
    dialog().getByLabel("Reason").fill("The desk agreed.");
    dialog().getByLabel("Your name").fill("operations");
    button(dialog(), verb).click();
  }
}
