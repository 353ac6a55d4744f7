package dev.loadline.it.production;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Route;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the console shows to a token that only reads. */
@ExtendWith(Showcase.Resolver.class)
class ConsoleIT extends InChromium {

  @BeforeEach
  void open(Showcase showcase) {
    open(showcase.node().url(), Showcase.READ_TOKEN);
  }

  @Test
  void theOverviewShowsDatesSegmentsAndWhatAWatchWaitsFor() {
    assertThat(calendarOf("Sales").locator(".month a")).hasText(new String[] {"5", "7", "8"});
    assertThat(calendarOf("Sales").getByTitle("2026-01-05: 250 rows")).isVisible();
    assertThat(calendarOf("Returns")).containsText("No rows.");
    assertThat(card("Segments").locator(".badge")).hasText(new String[] {"RUNNING", "RUNNING"});
    assertThat(card("Watches")).containsText("returns/2026-01-05/_DONE");
    assertThat(card("Projections")).containsText("changes");
  }

  @Test
  void aLinkSignsInAndLeavesNoTokenInTheAddress() {
    page.evaluate("sessionStorage.clear()");
    page.reload();
    assertThat(page.getByLabel("Token")).isVisible();
    page.navigate("about:blank");

    page.navigate(home + "#token=" + Showcase.READ_TOKEN);

    assertThat(card("Segments")).isVisible();
    assertThat(page).hasURL(home + "#/");
    Assertions.assertThat(requests).noneMatch(url -> url.contains(Showcase.READ_TOKEN));
  }

  @Test
  void aDateLeadsToItsRowsAPageAtATime() {
    calendarOf("Sales").getByTitle("2026-01-05").click();
    assertThat(page.locator("tbody tr").first()).containsText("item000");
    page.getByText("Next page").last().click();
    assertThat(page.locator("tbody tr").first()).containsText("item100");
    assertThat(page.locator("tbody tr").first()).isInViewport();
    assertThat(card("Sales")).containsText("Rows 101–200 of 250");
    page.getByText("Next page").first().click();

    assertThat(page.locator("tbody tr")).hasCount(50);
    assertThat(page.getByText("Next page")).hasCount(0);

    page.getByText("Previous page").first().click();
    assertThat(page.locator("tbody tr").first()).containsText("item100");
  }

  @Test
  void cellsStayTextAndDecimalsStayExact() {
    page.navigate(home + "#/tables?table=Sales");
    page.getByLabel("Filter").fill("Day=2026-01-07");
    page.getByLabel("Filter").press("Enter");

    assertThat(page.locator("tbody td"))
        .hasText(
            new String[] {
              "2026-01-07", "tea", "12345678901234567890.10", Showcase.MARKUP, "Trace"
            });
  }

  @Test
  void aFailureIsTracedToItsLineEvenAfterItsIdHasSucceeded() {
    page.navigate(home + "#/history?status=FAILED");
    assertThat(page.locator(".tabs [aria-current]")).hasText("Failed");
    page.getByText("REPLACE sales Day=2026-01-08").click();

    assertThat(card("Why it failed").locator("tbody td"))
        .containsText(
            new String[] {"BAD_VALUE", "sales/2026-01-08.csv", "3", "Amount", Showcase.MARKUP});
  }

  @Test
  void anOperationShowsItsRejectsAndItsStepsOnTheGraph() {
    page.navigate(home + "#/operation?id=eighth");

    assertThat(card("Rejected rows").locator("tbody tr")).hasCount(1);
    assertThat(page.locator(".graph .trigger:not(.idle)")).containsText(" ms");
    assertThat(page.locator(".graph .idle title")).hasText(new String[] {"returns", "Returns"});
  }

  @Test
  void theGraphConnectsTopicsTablesAndTriggers() {
    page.getByText("Graph").click();

    assertThat(page.locator(".graph g title"))
        .hasText(new String[] {"sales", "returns", "Sales", "Totals", "Returns", "totals"});
    assertThat(page.locator(".graph path")).hasCount(4);
  }

  @Test
  void theSqlBoxShowsAMistakeOrTheRows() {
    query("SELECT Amont FROM Totals");
    assertThat(page.locator(".problem")).containsText("Amont");

    query("SELECT Amount FROM Totals ORDER BY Day");

    assertThat(page.locator("tbody td"))
        .hasText(new String[] {"275.00", "12345678901234567890.10", "1.00"});
  }

  @Test
  void aSlowCalendarIsAskedForOnceAndShownWhenItComes() {
    List<Route> held = new ArrayList<>();
    assertThat(calendarOf("Sales")).isVisible();
    page.route("**/Sales/dates*", held::add);
    page.reload();
    assertThat(calendarOf("Sales")).containsText("No answer yet");
    page.waitForResponse("**/v1/segments", () -> page.navigate(home + "#/?again"));

    held.getFirst().resume();

    assertThat(calendarOf("Sales").getByTitle("2026-01-05: 250 rows")).isVisible();
    Assertions.assertThat(held).hasSize(1);
  }

  @Test
  void aWrongTokenIsSaidToBeRefusedAndARightOneCanSignOut() {
    page.getByText("Sign out").click();
    assertThat(card("Sign in")).containsText("loadline token");
    assertThat(page.locator(".problem")).hasCount(0);

    signIn("“" + Showcase.READ_TOKEN + "”");
    assertThat(page.locator(".problem")).containsText("The node refused that token.");

    signIn(Showcase.READ_TOKEN);
    assertThat(calendarOf("Sales")).isVisible();
  }

  @Test
  void aTokenThatOnlyReadsIsOfferedNoChange() {
    assertThat(card("Watches").locator("button")).hasCount(0);
    page.navigate(home + "#/operation?id=fifth");
    assertThat(card("REPLACE sales")).isVisible();
    assertThat(page.locator("main button")).hasCount(0);
  }

  @Test
  void aLongResultShowsItsFirstRowsAndDownloadsWhole() throws IOException {
    query("SELECT a.Item AS A, b.Item AS B FROM Sales a, Sales b");

    assertThat(page.locator("#result")).containsText("The first 1,000 rows.");
    assertThat(page.locator("tbody tr")).hasCount(1000);
    Assertions.assertThat(downloadedLines(button(card("SQL"), "CSV"))).hasSize(1 + 252 * 252);
  }

  @Test
  void aQueryThatFailsLateShowsItsCause() {
    query(
        "SELECT repeat('x', 500) AS Text, 1 / (900 - n) AS Part FROM generate_series(1, 5000) AS s(n)");
    assertThat(page.locator(".problem"))
        .containsText(Pattern.compile("division by zero", Pattern.CASE_INSENSITIVE));

    query("SELECT n, 1 / (200000 - n) AS Part FROM generate_series(1, 300000) AS s(n)");
    button(card("SQL"), "CSV").click();
    assertThat(page.locator(".problem"))
        .containsText(
            Pattern.compile("Nothing was saved.*division by zero", Pattern.CASE_INSENSITIVE));
  }

  @Test
  void twoFiltersOnOneColumnSayThatEitherWillDo() throws IOException {
    page.navigate(home + "#/tables?table=Sales&where=Item%3Dtea&where=Day%3E2026-01-07");
    page.getByLabel("Filter").fill("Item=item001");
    page.getByLabel("Filter").press("Enter");

    assertThat(page.locator("form:has(.chip)"))
        .containsText("Item=tea ×orItem=item001 ×andDay>2026-01-07 ×");
    Assertions.assertThat(downloadedLines(button(card("Sales"), "CSV")))
        .containsExactly("Day,Item,Amount,Note", "2026-01-08,tea,1.00,");
  }

  @Test
  void aFilterThatFindsNothingDoesNotSayThatNothingRan() {
    page.route(
        "**/v1/history*",
        route ->
            route.resume(
                new Route.ResumeOptions().setUrl(route.request().url() + "&actor=nobody")));
    page.getByText("All failures").click();

    assertThat(card("History")).containsText("No command in the history has failed.");
  }

  private void query(String statement) {
    page.navigate(home + "#/sql");
    page.getByLabel("Query").fill(statement);
    page.getByLabel("Query").press("Control+Enter");
  }
}
