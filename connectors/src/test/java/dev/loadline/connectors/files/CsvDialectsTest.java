package dev.loadline.connectors.files;

import static dev.loadline.processor.command.ErrorCode.BAD_HEADER;
import static dev.loadline.processor.command.ErrorCode.SOURCE_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvDialectsTest extends OnOneTable {

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TradeId;Pv\r\na;1,5\r\nb;2",
        "TradeId\tPv\ra\t1.5\rb\t2\r",
        "Pv|TradeId\n1.5|a\n2|b\n",
        "\uFEFFTradeId,Pv\na,1.5\nb,2\n",
        "sep=^\nTradeId^Pv\na^1.5\nb^2\n",
        "\"Q1\" trades, all books;;\nPv;\n\n;\nTradeId;Pv\na;1.5\nb;2\n",
        "# made,today\nTradeId,Pv\na,1.5\nb,2\n",
        "\n \nTradeId,Pv\n,\na,1.5\n\n\"\",\"\"\n,,,\nb,2\n \u00a0\n",
        "TradeId,Pv,\na,1.5,\nb,2,\n",
        "TradeId,Pv\na,1.5,\nb,2,\n",
        "TradeId,Pv,,\na,1.5\nb,2\n",
        " \"TradeId\" , \"Pv\"\n \"a\" , \"1.5\"\n\u00a0b\t, 2 \n",
        "trade id,PV\na,1.5\nb,2\n",
        "trade_id;x,y,z;pv\na;1,2,3;1.5\nb;1,2,3;2\n",
      })
  void anOrdinaryFileGivesTheRowsOfACleanOne(String text) {
    Loaded loaded = load(text).succeeded();

    assertThat(loaded.rows()).containsExactly("a|1.5", "b|2.0");
    assertThat(loaded.outcome().sources().getFirst().read()).isEqualTo(2);
  }

  @Test
  void theOutcomeTellsWhatWasAssumed() {
    assertThat(load("TradeId,Pv\na,1.5\n").notes()).isEmpty();
    assertThat(load("Report\n\nTrade Id;Pv\né;1,5;\n").notes())
        .containsExactly(
            "Read the column \"Trade Id\" as TradeId.",
            "Read with the delimiter \";\".",
            "Took line 3 for the header, and skipped what is above it.",
            "Ignored the empty cells at the end of each row.",
            "Read Pv with a decimal comma, as in \"1,5\".");
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.CsvSource(
      delimiter = '|',
      textBlock =
          """
          windows-1251 | Москва | t.csv:3: The line has bytes that are not valid UTF-8.
          windows-1252 | € é    | t.csv:3: The line has bytes that are not valid UTF-8.
          Shift_JIS    | 東京   | t.csv:3: The line has bytes that are not valid UTF-8.
          UTF-16LE     | Москва | t.csv:1: The line has NUL characters.
          UTF-16BE     | € é    | t.csv:1: The line has NUL characters.
          """)
  void noEncodingIsGuessed(Charset encoding, String name, String refusal) {
    byte[] file = ("Pv\tTradeId\n1\ta\n2\t" + name).getBytes(encoding);

    assertThat(load(file).failure(SOURCE_FAILED)).startsWith(refusal + " Set encoding");
    source.encoding(encoding);
    assertThat(load(file).rows()).containsExactly("a|1.0", name + "|2.0");
  }

  @Test
  void theLineOfABadByteIsFoundPastCharactersOfAnyLength() {
    // The second half of this character's surrogate pair is the first of all such halves.
    String sound = "TradeId,Pv\n\uD840\uDC00\uFFFD,1\r" + "\n".repeat(70_000) + "x,2\n";
    byte[] file = sound.getBytes(UTF_8);
    file[file.length - 4] = (byte) 0xE9;

    assertThat(load(file).failure(SOURCE_FAILED)).startsWith("t.csv:70002: The line has bytes");
  }

  @Test
  void anExactNameWinsAndTwoLooseOnesAreRefused() {
    assertThat(rows("trade_id,TradeId,Pv\nx,a,1\n")).containsExactly("a|1.0");
    assertThat(load("trade_id,Trade Id,Pv\nx,a,1\n").failure(BAD_HEADER))
        .contains("The columns \"trade_id\" and \"Trade Id\" stand for the same one.");
  }

  @Test
  void aLineThatCouldBeARowIsSkippedOnlyOnRequest() {
    String text = "z,9\nTradeId,Pv\na,1\n";

    assertThat(load(text).failure(BAD_HEADER))
        .isEqualTo(
            "t.csv:1: The header seems to be on line 2, but this line looks like part of a table too. If the lines above the header hold no data, set skipRows: 1.");
    source.skipRows(1);
    assertThat(rows(text)).containsExactly("a|1.0");
  }

  @Test
  void rowsAboveASecondHeaderAreNoTitles() {
    columns = "TradeId string, Pv double, Book string, Note string";
    String below = "TradeId,Pv,Book,Note\nb,2,FX,x\n";

    assertThat(load("TradeId,Pv\na,1\n" + below).failure(BAD_HEADER)).endsWith("skipRows: 2.");
    assertThat(load("a,1,FX,\n" + below).failure(BAD_HEADER)).endsWith("skipRows: 1.");
  }

  @Test
  void aTrailingDelimiterHidesNoShiftedOrShortRow() {
    columns = "TradeId string, Pv double, Note string";
    maxRejects = 2;

    assertThat(load("TradeId,Pv,Note\na,1,\nb,2,5,\nc,3,x\nTradeId,Pv,Note\n").rejects())
        .containsExactly(
            "t.csv:3: It has 4 cells, and the header has 3.", "t.csv:5: It repeats the header.");
    assertThat(load("TradeId,Pv,Note\na,1,x,\nb,2,\nc,3,y,\n").rejects())
        .containsExactly(
            "t.csv:3: It has 3 cells, and the header has 3, after which other rows have 1 empty.");
  }

  @Test
  void aValueInALastColumnWithoutANameIsABadRowUntilColumnsNamesIt() {
    String text = "TradeId,Pv,\na,1,5\nb,2,\n";
    maxRejects = 1;

    Loaded loaded = load(text);
    assertThat(loaded.rows()).containsExactly("b|2.0");
    assertThat(loaded.rejects())
        .containsExactly(
            "t.csv:2: It has a value in column 3, which has no name, so look for a stray delimiter, or give each column a name in columns.");
    source.columns(List.of("TradeId", "Pv", "Remark"));
    assertThat(rows(text)).containsExactly("a|1.0", "b|2.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRADEID,book", "trade_id,Book", "\uFEFF\"TradeId\",\"Book\""})
  void theHeaderOfAJoinedFileIsNoRowHoweverItIsSpelt(String header) {
    columns = "TradeId string, Book string";
    maxRejects = 1;

    Loaded loaded = load("TradeId,Book\na,FX\n" + header + "\n\uFEFFtom,bonds\n");

    assertThat(loaded.rows()).containsExactly("a|FX", "tom|bonds");
    assertThat(loaded.rejects()).containsExactly("t.csv:3: It repeats the header.");
  }

  @Test
  void aJoinedFileWithItsColumnsInAnotherOrderFailsWhateverMaxRejectsSays() {
    maxRejects = 10;

    assertThat(load("TradeId,Pv\n1,2\nPv,TradeId\n3,4\n").failure(BAD_HEADER))
        .startsWith("t.csv:3: The header comes again with its columns in another order.");
  }

  @Test
  void columnsDropsNoFirstRowUnseen() {
    source.columns(List.of("TradeId", "Pv"));

    assertThat(load("a,1\nb,2\n").failure(BAD_HEADER))
        .startsWith(
            "t.csv:1: This line would be the header that columns replaces, but it looks like data. Set header: false and, if it is no data, skipRows: 1.");
    assertThat(load("ref,value\nb,2\n").notes())
        .containsExactly(
            "Took line 1 for a header, whose names columns replaces. If it is data, set header: false.");
    source.header(false);
    assertThat(rows("a,1\nb,2\n")).containsExactly("a|1.0", "b|2.0");
  }

  @Test
  void anExtraColumnWithoutANameIsListedByItsNumber() {
    Loaded loaded = load(",TradeId,Pv\n0,a,1\n").succeeded();

    assertThat(loaded.outcome().sources().getFirst().extraColumns()).containsExactly("(column 1)");
  }

  @Test
  void aFileWhoseEndWasNeverWrittenFailsWhateverMaxRejectsSays() {
    columns = "TradeId string, Book string";
    maxRejects = 10;
    String text = "TradeId,Book\na,Rates\nb,Ra\0\0";

    assertThat(load(text).failure(SOURCE_FAILED))
        .startsWith("t.csv:3: The file ends in NUL characters");
    assertThat(rows(text + "\n")).containsExactly("a|Rates", "b|Ra\0\0");
  }

  @Test
  void totalsAreKnownAfterEmptyCellsToo() {
    columns = "TradeId string, Pv double, Book string";
    source.totalsRow(TotalsRow.SKIP);

    assertThat(rows("Book,TradeId,Pv\nFX,a,1\n,Total,1\n")).containsExactly("a|1.0|FX");
  }

  @Test
  void aLastRowOfTotalsIsNotLoadedUnasked() {
    String text = "TradeId,Pv\nTotal,1\na,2\nTOTAL:,3\n,\n";
    maxRejects = 1;

    assertThat(load(text).rejects())
        .containsExactly(
            "t.csv:4: It looks like a row of totals, or a note under one, so set totalsRow to skip or load.");
    source.totalsRow(TotalsRow.SKIP);
    Loaded skipped = load(text);
    assertThat(skipped.rows()).containsExactly("Total|1.0", "a|2.0");
    assertThat(skipped.notes()).containsExactly("Skipped the totals on line 4.");
    source.totalsRow(TotalsRow.LOAD);
    assertThat(rows(text)).hasSize(3);
  }

  @Test
  void everyRowOfTotalsAtTheEndIsCaught() {
    columns = "TradeId string, Book string";
    String text = "TradeId,Book\na,FX\n---,---\nTotal,1\nGrand total,1\n===,===\n";
    maxRejects = 2;

    assertThat(load(text).rejects())
        .containsExactly(
            "t.csv:4: It looks like a row of totals, or a note under one, so set totalsRow to skip or load.",
            "t.csv:5: It looks like a row of totals, or a note under one, so set totalsRow to skip or load.");
    source.totalsRow(TotalsRow.SKIP);
    assertThat(rows(text)).containsExactly("a|FX");
  }

  @ParameterizedTest
  @ValueSource(strings = {"---,---", "====", "-------,--", "____,"})
  void aRuleUnderTheHeaderIsSkipped(String rule) {
    columns = "TradeId string, Book string";
    Loaded loaded = load("TradeId,Book\n" + rule + "\na,FX\nb,---\n");

    assertThat(loaded.rows()).containsExactly("a|FX", "b|---");
    assertThat(loaded.notes()).containsExactly("Skipped the rule on line 2.");
  }

  @Test
  void aRuleAmongTheRowsIsABadRowUnlessQuoted() {
    columns = "TradeId string, Book string";
    maxRejects = 1;
    Loaded loaded = load("TradeId,Book\n-,-\n===,===\n\"---\",---\n");

    assertThat(loaded.rows()).containsExactlyInAnyOrder("-|-", "---|---");
    assertThat(loaded.rejects())
        .containsExactly("t.csv:3: It looks like a drawn line, so remove it, or quote its cells.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a\r\n\032", "a\032", "a\n\032\r\n"})
  void aFinalCtrlZIsNeverTakenForData(String end) {
    columns = "Name string";

    assertThat(rows("Name\n====\nb\032c\n")).containsExactly("b\032c");
    assertThat(load("Name\n" + end).failure(SOURCE_FAILED))
        .endsWith(
            "The row ends in a Ctrl-Z, with which DOS programs mark a file's end. Remove it.");
  }

  @Test
  void aFileOfOneColumnKeepsItsValuesWhole() {
    columns = "Name string";

    assertThat(rows("Name\na;b\n\n\"\"\nc;d\n")).containsExactly("", "a;b", "c;d");
  }

  @Test
  void stringsLoseOnlyTheSpacesOutsideQuotes() {
    String text = "TradeId,Pv\n007 ,1\n\" NA \",2\nNA,3\n";

    assertThat(rows(text)).containsExactly(" NA |2.0", "007|1.0", "NA|3.0");
    source.trim(false);
    assertThat(rows(text)).contains("007 |1.0");
  }

  @Test
  void followsEscapesCommentsAndTheLackOfQuotes() {
    source.escape('\\').comment('#');
    assertThat(rows("TradeId,Pv\n#\"x,1\n\"a\\\"\\\\\",1\nb\\,C:\\temp,2\n"))
        .containsExactly("a\"\\|1.0", "b,C:\\temp|2.0");
    source.withoutQuotes();
    assertThat(rows("TradeId\tPv\n\"a\" b\t1\n")).containsExactly("\"a\" b|1.0");
  }

  @Test
  void aColumnListReplacesTheHeaderOrStandsInForIt() {
    source.columns(List.of("Pv", "TradeId"));
    assertThat(rows("Wert;Nummer\n1,5;a\n")).containsExactly("a|1.5");
    assertThat(load("x,y,z\n1,a,b\n").failure(BAD_HEADER))
        .endsWith("The header has 3 columns, but columns lists 2. List a name for each.");

    source.header(false);
    assertThat(rows("1,5;a\n2;b\n")).containsExactly("a|1.5", "b|2.0");
    assertThat(load("1,5;a\n").failure(BAD_HEADER))
        .endsWith("The delimiter could be \",\" or \";\". Set delimiter.");
  }

  @Test
  void namesTheOptionThatAnotherDialectNeeds() {
    assertThat(load("TradeId:Pv\na:1\n").failure(BAD_HEADER))
        .isEqualTo("t.csv:1: The header has no \",\", but it has \":\". Set delimiter to that.");
    assertThat(load("'TradeId','Pv'\n").failure(BAD_HEADER)).endsWith("Set quote: \"'\".");
    assertThat(load("\"TradeId,Pv\"\n\"a,1\"\n").failure(BAD_HEADER))
        .contains("The whole header is in one pair of quotes.");
    assertThat(load("TradeId,Pv\n\"a\\\"b\",1\n").failure(SOURCE_FAILED))
        .endsWith("or set escape: \\.");
  }
}
