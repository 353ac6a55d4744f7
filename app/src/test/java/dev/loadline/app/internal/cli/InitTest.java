package dev.loadline.app.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.app.internal.config.DatasetFile;
import dev.loadline.store.Table;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InitTest extends InShell {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 & -20 & 0                                | long
          1,200 & 1,200,300                          | long
          20260105 & 20260106                        | long
          1 & 007                                    | string
          4111111111111111 & 2                       | string
          +393331234567 & +393337654321              | string
          192.168.100.200 & 10.200.100.100           | string
          12E3 & 15E4                                | string
          1.5 & 2.250 & 3                            | decimal(18,5)
          2.5 & 3.5                                  | decimal(18,4)
          3.50 & 2.85                                | decimal(18,2)
          1.1 & 1.10 & 2.5                           | string
          0.001 & 0.000                              | decimal(18,3)
          1.234,5 & 7.000                            | decimal(18,4)
          0.30000000000000004 & 12                   | double
          1.5e-7 & NaN                               | double
          1.2345678901234567890123e5 & 1             | string
          TRUE & false                               | boolean
          NO & NO                                    | string
          2026-01-05 & 2026-02-28                    | date
          03/04/2026 & 25/04/2026                    | date
          2026-01-05 & 2026-02-30                    | string
          2026-01-05 00:00:00 & 2026-01-05 10:00:00  | timestamp
          2026-01-05T10:00:00Z & 2026-01-05T10:00:00+01:00 | instant
          2026-01-05T10:00:00Z & 2026-01-05T10:00:00 | string
          1 & NA                                     | string
          """)
  void aTypeHoldsEveryValueWithNothingLost(String cells, String type) throws IOException {
    List<String> values = List.of(cells.split(" & "));
    String rows =
        IntStream.range(0, values.size())
            .mapToObj(i -> i + ",\"" + values.get(i) + "\"\n")
            .collect(Collectors.joining());

    assertThat(init(write("t.csv", "id,v\n" + rows)).err()).isEmpty();
    assertThat(table().column("v").type()).hasToString(type);
  }

  @Test
  void anEncodingIsNamedAndNeverGuessed() throws IOException {
    Charset cyrillic = Charset.forName("windows-1251");
    Path file = Files.writeString(folder.resolve("t.csv"), "id,city\n1,Москва\n", cyrillic);
    Path other = Files.writeString(folder.resolve("u.csv"), "id,city\n2,Tōkyō\n", UTF_16LE);

    assertThat(run("init", file).err())
        .contains("t.csv:2: The line has bytes that are not valid UTF-8. Set encoding (--encoding");
    assertThat(run("init", file, "--encoding", "klingon").err())
        .contains("'--encoding': \"klingon\" is no character set, such as UTF-8 or windows-1252.");
    assertThat(run("init", file, "--encoding", "cp1251").status()).isEqualTo(ExitStatus.DONE);

    assertThat(yaml()).contains("encoding: windows-1251");
    assertThat(run("preview", "t").out()).contains("Москва");
    assertThat(run("preview", "t", "--file", other, "--encoding", "UTF-16LE").out())
        .contains("Tōkyō");
  }

  @Test
  void theLastRowOfALongFileStillDecidesTheTypeAndTheKey() throws IOException {
    String rows =
        IntStream.range(0, 20_000)
            .mapToObj(i -> i + ",1," + i % 7 + "\n")
            .collect(Collectors.joining());

    init(write("t.csv", "order_id,line,units\n" + rows + "5,2,lots\n"));

    assertThat(table().key()).containsExactly("order_id", "line");
    assertThat(yaml()).containsPattern("units: string +# text because of \"lots\"");
  }

  @Test
  void anAmbiguousDateStaysAStringAndTheOptionIsNamed() throws IOException {
    Result result = init(write("t.csv", "id,due\n1,03/04/2026\n2,05/06/2026\n"));

    assertThat(result.err()).contains("t.due stays a string", "dateOrder", "change string to date");
    assertThat(yaml()).containsPattern("due: string +# \"03/04/2026\" could have the day first");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name,TradeId a,1 b,2                        | TradeId
          id,name 1,a ,b                              | name
          price,day,city 1.5,2026-01-05,Rome 2.5,2026-01-05,Oslo 3.5,2026-01-06,Rome | day,city
          id,name 1.5,a 1.50,b                        | id
          date,shop,amount 2026-01-05,N,3.50 2026-01-05,S,2.80 | date,shop
          shop,amount,date A,1,05/01/2026 B,2,05/01/2026 | date,shop
          shop,sales,timestamp A,1,2026-01-05T10:00:00 B,2,2026-01-05T10:00:00 | timestamp,shop
          shop,amount,date A,1,2026-01-05 B,2,2026-01-06 | shop,date
          order_id,line,qty a,1,5 b,1,6               | line,order_id
          shop,item,qty,note N,tea,1,x S,jam,2,y      | shop,item
          shop,qty,note N,1,x N,2,y                   | SourceFile,SourceRow
          at,sensor_id,v 2026-01-05T10:00:00Z,a,1.5 2026-01-05T11:00:00Z,b,2.5 | at,sensor_id
          a,b,c,d,e,f x,x,x,x,x,x y,x,x,x,x,x x,y,x,x,x,x x,x,y,x,x,x x,x,x,y,x,x x,x,x,x,x,y | a,b,c,d,e,f
          """)
  void theKeyIsSmallUniqueAndNeverEmpty(String lines, String key) throws IOException {
    init(write("t.csv", lines.replace(' ', '\n')));

    assertThat(table().key()).containsExactly(key.split(","));
  }

  @Test
  void withoutAKeyEachRowIsKeptUnderItsFileAndNumber() throws IOException {
    Result result = init(write("t.csv", "a,b\n1,x\n1,x\n"));

    assertThat(result.err())
        .contains("t has no columns that tell its rows apart")
        .doesNotContain("bad row");
    assertThat(rows("t")).containsExactly("a,b,SourceFile,SourceRow", "1,x,t.csv,1", "1,x,t.csv,2");
  }

  @Test
  void recordsThatShareNoFieldAreAllKept() throws IOException {
    init(write("t.jsonl", "{\"a\":1}\n{\"b\":2}\n"));

    assertThat(rows("t")).hasSize(3);
  }

  @Test
  void aChosenKeyStands() throws IOException {
    Path file = write("t.csv", "id,shop,qty\n1,7,2\n");

    assertThat(run("init", file, "--key", "shp").err())
        .contains("there is no column \"shp\"", "shop");
    run("init", file, "--key", "shop,id");
    assertThat(table().key()).containsExactly("shop", "id");
    assertThat(table().column("shop").type()).hasToString("string");
  }

  @Test
  void whatIdentifiesStaysAsItIsWritten() throws IOException {
    init(
        write(
            "t.csv",
            "customer_id,zip,version,account_balance,customer_age\n1001,10115,1.1,5,30\n"));
    assertThat(table().column("customer_age").type()).hasToString("long");

    write(
        "t.csv",
        "customer_id,zip,version,account_balance,customer_age\n001001,04109,1.10,5.25,31\n");
    assertThat(rows("t")).endsWith("001001,04109,1.10,5.2500,31");
  }

  @Test
  void whatTheSampleSettledIsWrittenDown() throws IOException {
    init(
        write(
            "t.csv",
            "id;day;due;price\n1;29/01/2026;01/02/2026;2,5\n2;30/01/2026;01/02/2026;3,5\n"));

    write("t.csv", "id;day;due;price\n3;02/03/2026;04/03/2026;1,225\n");
    assertThat(rows("t")).endsWith("3,2026-03-02,2026-03-04,1.2250");
  }

  @Test
  void aMonthInThePathIsInTheKey() throws IOException {
    init(write("sales_2026-01.csv", "shop,qty\nA,1\nB,2\n"));

    write("sales_2026-02.csv", "shop,qty\nA,3\n");
    assertThat(table().key()).containsExactly("AsOfMonth", "shop");
    assertThat(rows("sales"))
        .containsExactly("AsOfMonth,shop,qty", "2026-01,A,1", "2026-01,B,2", "2026-02,A,3");
  }

  @Test
  void hivesFoldersAreColumns() throws IOException {
    init(
        write("sales/day=2026-01-05/city=New%20York/data_0.csv", "id,n\n1,2\n"),
        write("sales/day=2026-01-05/city=__HIVE_DEFAULT_PARTITION__/data_0.csv", "id,n\n2,2\n"));

    write("sales/day=2026-01-06/city=A%2FB/data_1.csv", "id,n\n1,3\n");
    assertThat(table().partitionBy()).contains("day");
    assertThat(rows("sales"))
        .containsExactly(
            "day,city,id,n", "2026-01-05,New York,1,2", "2026-01-05,,2,2", "2026-01-06,A/B,1,3");
  }

  @Test
  void dailyFilesWhoseHeaderDriftsMakeOneTopic() throws IOException {
    init(
        write("d/01-22-2026.csv", "Province/State,Confirmed\nHubei,1\n"),
        write("d/02-03-2026.csv", "FIPS,Province_State,Lat,Long_,Confirmed\n1,Hubei,1.5,2.5,2\n"));

    assertThat(yaml()).contains("\"d/{AsOfDate:MM-dd-yyyy}.csv\"").doesNotContain("aliases");
    assertThat(rows("d")).endsWith("2026-01-22,,Hubei,,,1", "2026-02-03,1,Hubei,1.5000,2.5000,2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t.csv          | FR,France,Paris DE,Germany,Berlin               | --no-header        | 2
          t.csv          | Land,Stadt Italien,Rom                          | --header           | 1
          t.csv          | org,Staff,,Cost ,junior,mid,total A,5,6,7 B,1,2,3 | --no-header --skip-rows 2 --columns | 2
          t.csv          | id,day,amount,qty ,,$,- 1,a,6,7 2,b,2,3         | --no-header --skip-rows 2 --columns | 2
          01-02-2026.csv | id,n 1,2                                        | --date-order DMY   | 1
          t.tsv          | id,by,n 1,",6 2,",7                             | --quote none       | 2
          t.json         | {"a":[{"id":1}],"b":[{"id":2},{"id":3}]}        | --records          | 1
          """)
  void whatReadsTwoWaysIsRefusedWithTheOptionThatSettlesIt(
      String name, String lines, String options, int rows) throws IOException {
    Path file = write("in/" + name, lines.replace(' ', '\n') + "\n");

    Result refused = run("init", file);

    assertThat(refused.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(refused.err()).contains(options);
    String completed =
        options.replace("--columns", "--columns org,a,b,c").replace("--records", "--records a");
    Result settled =
        run(Stream.concat(Stream.of("init", file), Stream.of(completed.split(" "))).toArray());
    assertThat(settled.out()).contains(": " + rows + " row");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          t.csv  | 1,0,0,a 2,5,0,b                                        | 2 rows from 1 file, 4 columns
          t.csv  | ,,Spend,, line,day,merchant,amount, 1,14/07/2026,A,5.20, | 1 row from 1 file, 4 columns
          t.csv  | Details,,,Values, id,a,b,c,d 1,x,y,2,3                 | 1 row from 1 file, 5 columns
          t.csv  | land,2019,2020 FR,1,2 DE,3,4                           | 2 rows from 1 file, 3 columns
          t.json | {"count":2,"data":{"items":[{"id":1},{"id":2}]}}       | 2 rows from 1 file, 1 column
          """)
  void theTableIsFoundInItsFile(String name, String lines, String summary) throws IOException {
    assertThat(init(write(name, lines.replace(' ', '\n') + "\n")).out()).contains(summary);
  }

  @Test
  void aWorkbookGivesItsDatesAndNumbers() throws IOException {
    Path file = folder.resolve("t.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Plan");
      List.of(0, 1, 2)
          .forEach(column -> sheet.value(0, column, List.of("id", "day", "amount").get(column)));
      for (int row = 1; row <= 2; row++) {
        sheet.value(row, 0, row);
        sheet.value(row, 1, LocalDate.of(2026, 1, row));
        sheet.style(row, 1).format("dd/mm/yyyy").set();
      }
      sheet.value(1, 2, 1234.5);
      sheet.formula(2, 2, "1/0");
    }

    assertThat(init(file).err()).contains("1 bad row", "formula");
    assertThat(run("preview", "t", "--format", "csv").out())
        .isEqualTo("id,day,amount\n1,2026-01-01,1234.5000\n");
  }

  @Test
  void aListOfIdsIsNotRounded() throws IOException {
    Result result =
        init(
            write(
                "t.jsonl",
                "{\"id\":1,\"seen\":[9007199254740993],\"user_ids\":[3],\"v\":[1.5]}\n"));

    assertThat(result.err()).contains("t leaves out seen, user_ids");
  }

  @Test
  void aDateThatVariesInThePathsPartitionsTheTable() throws IOException {
    Result result =
        init(
            write("in/2026-01-05/sales_20260105_eu.csv", "id,n\n1,2\n"),
            write("in/2026-01-05/sales_20260105_us.csv", "N,ID\n2,2\n"),
            write("in/2026-01-06/sales_20260106_eu.csv", "id,n\n1,2\n"));

    assertThat(yaml()).contains("\"in/{AsOfDate}/sales_{AsOfDate:yyyyMMdd}_*.csv\"");
    assertThat(table().key()).containsExactly("AsOfDate", "id");
    assertThat(table().partitionBy()).contains("AsOfDate");
    assertThat(result.out()).contains("sales: 3 rows from 3 files", "load sales --all");
  }

  @Test
  void oneDaysFileReadsTheNextDaysToo() throws IOException {
    init(write("in/2026-01-05/sales.csv", "id,n\n1,2\n"));

    write("in/2026-01-06/sales.csv", "id,n\n1,3\n");
    assertThat(rows("sales")).endsWith("2026-01-05,1,2", "2026-01-06,1,3");
  }

  @Test
  void aColumnThatRepeatsThePathsDateIsThePartitionColumn() throws IOException {
    init(
        write("p/2026/01/05.csv", "id,Day\n1,2026-01-05\n"),
        write("p/2026/01/06.csv", "id,Day\n1,2026-01-06\n"));

    assertThat(yaml()).contains("\"p/{Day:yyyy/MM/dd}.csv\"");
    assertThat(table().columnNames()).containsExactly("id", "Day");
  }

  @Test
  void aPatternNeverTakesInAFileOfAnotherTable() throws IOException {
    init(
        write("north.csv", "id,n\n1,2\n"),
        write("south.csv", "id,n\n2,2\n"),
        write("staff.csv", "name,age\nAda,36\n"));

    assertThat(yaml()).contains("data: [north, south]", "  staff:").doesNotContain("*");
  }

  @Test
  void oddNamesAndPathsComeBackAsTheyWere() throws IOException {
    String header = "${HOME},città: #1,\"a \"\"b\"\"\\\",null,\"two\nlines\",*x";
    init(write("my ${dir} [1]/prix *été{x}.csv", header + "\n1,a,b,c,d,e\n"));

    assertThat(run("preview", "prix_été_x", "--format", "csv").out())
        .isEqualTo(header.replace("\"two\nlines\"", "two lines") + "\n1,a,b,c,d,e\n");
  }

  @Test
  void compressedJsonKeepsItsOwnTypesAndItsGaps() throws IOException {
    Path file = folder.resolve("events.jsonl.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(
          """
          {"id": 9007199254740993, "zip": "12", "at": "2026-01-05", "p": {"x": 1.25}, "v": [1.5]}
          {"id": 2, "zip": "13", "at": null, "tags": ["a"], "v": []}
          """
              .getBytes(UTF_8));
    }

    assertThat(init(file).err()).contains("events leaves out tags").doesNotContain("bad row");
    assertThat(table().columns())
        .extracting(column -> column.name() + " " + column.type())
        .containsExactlyInAnyOrder(
            "id string", "zip string", "at date", "p.x decimal(18,4)", "v double[]");
  }

  @Test
  void aColumnWithoutANameIsMentioned() throws IOException {
    assertThat(init(write("t.csv", ",a,b\n0,x,1\n1,y,1\n")).err())
        .contains("t leaves out a column that has no name.");
  }

  @Test
  void aFirstRowThatLooksLikeDataIsQuestioned() throws IOException {
    assertThat(init(write("t.csv", "1,2.5,x\n2,3.5,y\n")).err())
        .contains("t seems to have no header");
  }

  @Test
  void ofALongSeriesItReadsSomeDatesAndEachHeader() throws IOException {
    String rows =
        IntStream.range(0, 1024)
            .mapToObj(i -> i + "," + "x".repeat(1024) + "\n")
            .collect(Collectors.joining());
    Path usual = write("usual.csv", "id,text\n" + rows);
    Path[] days = new Path[400];
    for (int i = 0; i < days.length; i++) {
      String name = "t-" + LocalDate.of(2026, 1, 1).plusDays(i) + ".csv";
      days[i] =
          i == 1
              ? write(name, "id,text,n\n1,x,2\n")
              : Files.createLink(folder.resolve(name), usual);
    }

    Result result = init(days);

    assertThat(result.out()).contains("rows from 32 of 400 files");
    assertThat(result.err()).contains("fit the 32 files that were read", "load t --all --dry-run");
    assertThat(table().columnNames()).containsExactly("AsOfDate", "id", "text", "n");
    assertThat(table().key()).containsExactly("AsOfDate", "id");
  }

  @Test
  void onlyForceOverwrites() throws IOException {
    Path sample = write("t.csv", "id,n\n1,2\n");
    write("loadline.yaml", "mine");

    Result refused = run("init", sample);

    assertThat(refused.status()).isEqualTo(ExitStatus.WRONG_USAGE);
    assertThat(refused.err()).contains("exists already. Overwrite it with --force");
    assertThat(yaml()).isEqualTo("mine");
    assertThat(run("init", sample, "--force").status()).isEqualTo(ExitStatus.DONE);
    assertThat(table().key()).containsExactly("id");
  }

  @Test
  void aFileThatNoLoadCouldReadWritesNothing() throws IOException {
    Result result = run("init", write("t.csv", "id,ID\n1,2\n"));

    assertThat(result.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(result.err()).contains("the column \"ID\" twice", "was not written");
    assertThat(folder.resolve("loadline.yaml")).doesNotExist();
  }

  private Result init(Path... samples) {
    Object[] arguments = new Object[samples.length + 1];
    arguments[0] = "init";
    System.arraycopy(samples, 0, arguments, 1, samples.length);
    Result result = run(arguments);
    assertThat(result.status()).as(result.err()).isEqualTo(ExitStatus.DONE);
    return result;
  }

  private List<String> rows(String topic) {
    Result result = run("preview", topic, "--format", "csv");
    assertThat(result.status()).as(result.err()).isEqualTo(ExitStatus.DONE);
    return result.out().lines().toList();
  }

  private String yaml() throws IOException {
    return Files.readString(folder.resolve("loadline.yaml"));
  }

  private Table table() {
    return DatasetFile.read(folder.resolve("loadline.yaml"), Map.of())
        .dataset()
        .tables()
        .getFirst();
  }
}
