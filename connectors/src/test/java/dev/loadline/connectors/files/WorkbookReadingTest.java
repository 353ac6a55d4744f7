package dev.loadline.connectors.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The workbooks are written out as XML, so that each cell is as Excel stores it. */
class WorkbookReadingTest {

  private static final String RELATIONS =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  @TempDir Path folder;
  private String properties = "";

  /** Styles 1 to 4 are a date, a date with a time, five digits, and a percentage. */
  private XlsxSource workbook(String... sheets) throws IOException {
    StringBuilder listed = new StringBuilder();
    StringBuilder related = new StringBuilder();
    List<String> parts = new ArrayList<>();
    for (int i = 1; i <= sheets.length; i++) {
      listed.append("<sheet name='S%d' sheetId='%<d' r:id='r%<d'/>".formatted(i));
      related.append(
          "<Relationship Id='r%d' Target='worksheets/sheet%<d.xml' Type='%s/worksheet'/>"
              .formatted(i, RELATIONS));
      parts.addAll(
          List.of(
              "xl/worksheets/sheet" + i + ".xml",
              "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>"));
    }
    parts.addAll(
        List.of(
            "[Content_Types].xml",
            """
        <Types><Override PartName='/xl/workbook.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/>
        <Override PartName='/xl/styles.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml'/></Types>""",
            "xl/workbook.xml",
            "<workbook xmlns:r='%s'>%s<sheets>%s</sheets></workbook>"
                .formatted(RELATIONS, properties, listed),
            "xl/_rels/workbook.xml.rels",
            "<Relationships>" + related + "</Relationships>",
            "xl/styles.xml",
            """
        <styleSheet><numFmts><numFmt numFmtId='164' formatCode='00000'/></numFmts><cellXfs>
        <xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='164'/><xf numFmtId='9'/></cellXfs></styleSheet>"""));
    Zips.write(folder.resolve("t.xlsx"), parts.toArray(String[]::new));
    return XlsxSource.at(folder, "t.xlsx");
  }

  /** A cell is text, or else the rest of its XML after its address. */
  private static String row(int number, String... cells) {
    StringBuilder xml = new StringBuilder("<row r='" + number + "'>");
    for (int i = 0; i < cells.length; i++) {
      String rest =
          cells[i].contains(">") ? cells[i] : "t='inlineStr'><is><t>" + cells[i] + "</t></is>";
      xml.append("<c r='%c%d' %s</c>".formatted('A' + i, number, rest));
    }
    return xml + "</row>";
  }

  private Loaded cell(String xml, String type) throws IOException {
    return Loaded.from(workbook(row(1, "Id", "V") + row(2, "><v>1</v>", xml)), "V " + type);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      s='1'><v>46027</v>                       | date          | 2026-01-05
      s='1'><v>59</v>                          | date          | 1900-02-28
      s='2'><v>46027.729166666664</v>          | timestamp     | 2026-01-05T17:30:00
      s='1'><v>46027</v>                       | string        | 2026-01-05
      ><v>0.10000000000000001</v>              | decimal(18,2) | 0.10
      s='4'><v>0.12345678</v>                  | double        | 0.12345678
      ><v>1.234</v>                            | decimal(18,3) | 1.234
      ><v>1.23456789012345E+17</v>             | string        | 123456789012345000
      s='3'><v>1067</v>                        | string        | 01067
      t='b'><v>1</v>                           | boolean       | true
      ><f>A2*2</f><v>2</v>                     | long          | 2
      s='1'><f>TODAY()</f><v>46027</v>         | date          | 2026-01-05
      t='str'><f>TEXT(A2)</f><v>007</v>        | string        | 007
      t='b'><f>A2=1</f><v>1</v>                | boolean       | true
      31.01.2026                               | date          | 2026-01-31
      """)
  void aCellGivesWhatItHolds(String xml, String type, String value) throws IOException {
    assertThat(cell(xml, type).cleanRows()).containsExactly("1|" + value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      ><f>A2*2</f>                      | long          | is a formula with no stored value
      t='e'><f>1/0</f><v>#DIV/0!</v>    | string        | is the error "#DIV/0!"
      s='1'><v>60</v>                   | date          | holds 60.0, which is none
      s='1'><v>46027.5</v>              | date          | is not a date
      ><v>2.255</v>                     | decimal(18,2) | 2.255
      """)
  void aCellThatWouldChangeIsABadRow(String xml, String type, String problem) throws IOException {
    assertThat(cell(xml, type).rejects)
        .singleElement()
        .asString()
        .startsWith("t.xlsx:2: ")
        .contains(problem);
  }

  @Test
  void daysMayCountFrom1904() throws IOException {
    properties = "<workbookPr date1904='1'/>";

    assertThat(cell("s='1'><v>44565</v>", "date").cleanRows()).containsExactly("1|2026-01-05");
  }

  @Test
  void titlesAndTotalsAreTreatedAsInCsv() throws IOException {
    XlsxSource source =
        workbook(
            row(1, "", "Report")
                + row(3, "", "N", "Id")
                + row(4, "", "a", "><v>1</v>")
                + row(6, "", "Total (all)", "><v>9</v>"));

    assertThat(Loaded.from(source, "N string").rejects)
        .singleElement()
        .asString()
        .startsWith("t.xlsx:6: It looks like a row of totals");
    assertThat(Loaded.from(source.totalsRow(TotalsRow.SKIP), "N string").cleanRows())
        .containsExactly("1|a");
  }

  @Test
  void aNoteUnderTheTotalsOfATableThatStartsInColumnBDoesNotMakeThemData() throws IOException {
    XlsxSource source =
        workbook(
            row(1, "", "N", "Id")
                + row(2, "", "a", "><v>1</v>")
                + row(3, "", "Total", "><v>9</v>")
                + row(5, "", "Source: our books"));

    assertThat(Loaded.from(source, "N string").rejects)
        .hasSize(2)
        .allMatch(reject -> reject.contains("It looks like a row of totals"));
    assertThat(Loaded.from(source.totalsRow(TotalsRow.SKIP), "N string").cleanRows())
        .containsExactly("1|a");
  }

  @Test
  void ofSeveralFilledSheetsOneMustBeNamed() throws IOException {
    XlsxSource source = workbook(row(1, "Id") + row(2, "1"), "", row(1, "Id") + row(2, "2"));

    assertThat(Loaded.from(source).failure())
        .endsWith("has the sheets S1, S3. Name one in the option sheet.");
    assertThat(Loaded.from(source.sheet("s3")).cleanRows()).containsExactly("2");
    assertThat(Loaded.from(source.sheet("S9")).failure()).contains("has no sheet \"S9\"");
  }

  @Test
  void aFileThatIsNoWholeWorkbookFails() throws IOException {
    XlsxSource source = workbook(row(1, "Id") + "<row r='2'><c");
    assertThat(Loaded.from(source).failure()).contains("is a workbook that cannot be read");

    Path file = folder.resolve("t.xlsx");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 300));
    assertThat(Loaded.from(source).failure()).contains("cut short or damaged");

    Files.writeString(file, "Id\n1\n");
    assertThat(Loaded.from(source).failure()).contains("If it is text, read it with csv.");
  }
}
