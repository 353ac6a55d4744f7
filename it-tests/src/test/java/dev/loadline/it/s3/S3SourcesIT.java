package dev.loadline.it.s3;

import static dev.loadline.store.ColumnType.DATE;
import static dev.loadline.store.ColumnType.INT;
import static dev.loadline.store.ColumnType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadline.connectors.files.CsvSource;
import dev.loadline.connectors.files.FileSourceBuilder;
import dev.loadline.connectors.files.JsonSource;
import dev.loadline.connectors.files.ParquetSource;
import dev.loadline.connectors.files.Require;
import dev.loadline.it.s3.S3Proxy.Answer;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import dev.loadline.store.Table;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class S3SourcesIT {
  private static final String MONDAY = "trades/2026-01-05/";
  private static final String PATTERN = "trades/{Day}/*.csv";
  private static final int MANY = 60_000;

  /** Of three ranges. */
  private static final String LARGE =
      IntStream.range(0, MANY)
          .mapToObj(id -> "%080d,1\n".formatted(id))
          .collect(Collectors.joining("", "Id,Qty\n", ""));

  private static final String A_LATER_RANGE = "Range: bytes=[1-9]";

  private S3Server.Bucket bucket;
  private S3Proxy proxy;
  private TestLoader loader;

  @BeforeEach
  void connect() throws IOException {
    bucket = S3Server.shared().newBucket();
    proxy = new S3Proxy(S3Server.shared());
  }

  @AfterEach
  void close() throws IOException {
    if (loader != null) {
      loader.close();
    }
    if (proxy != null) {
      proxy.close();
    }
  }

  @Test
  void everyFormatIsReadAndAScopeListsOnlyItsOwnPrefix() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write("Id,Qty\nb,2\n".getBytes(UTF_8));
    }
    bucket.put(MONDAY + "part-1.csv", "Id,Qty\na,1\n");
    bucket.put(MONDAY + "part-2.csv.gz", packed.toByteArray());
    bucket.put(MONDAY + "part-3.json", "{\"Id\": \"c\", \"Qty\": 3}");
    bucket.put("trades/2026-01-06/part-1.csv", "Id,Qty\nz,9\n");

    start(CsvSource.at(top(), "trades/{Day}/part-*.csv*"));
    assertThat(replace().sources())
        .extracting(Outcome.SourceCounts::file)
        .containsExactly(bucket.url(MONDAY + "part-1.csv"), bucket.url(MONDAY + "part-2.csv.gz"));
    assertThat(rows()).containsExactly("a=1", "b=2");
    assertThat(proxy.requests)
        .filteredOn(request -> request.contains("list-type"))
        .isNotEmpty()
        .allMatch(request -> request.contains("prefix=trades%2F2026-01-05%2Fpart-"));

    start(JsonSource.at(top(), "trades/{Day}/*.json"));
    replace();
    assertThat(rows()).containsExactly("c=3");
  }

  @Test
  void parquetGivesTheRowsThatItGivesFromDisk() throws IOException {
    Path file = Path.of("../connectors/src/test/resources/parquet/snappy.parquet");
    bucket.put("a.parquet", Files.readAllBytes(file));
    Table table = Table.named("T").column("Id", STRING).key("Id").build();
    List<List<Row>> both = new ArrayList<>();
    for (ParquetSource source :
        List.of(
            ParquetSource.at(top(), "*.parquet"),
            ParquetSource.at(file.getParent(), "snappy.parquet"))) {
      Topic topic = Topic.named("t", source.build()).into("T").build();
      try (TestLoader one =
          TestLoader.of(Dataset.named("d").addTable(table).addTopic(topic).build())) {
        assertThat(one.run(Command.load("t").build()).errors()).isEmpty();
        both.add(one.query("T").list());
      }
    }
    assertThat(both.getFirst()).isNotEmpty().isEqualTo(both.getLast());
  }

  @Test
  void aListingFollowsEveryPage() {
    // Keys that the pattern passes over fill the first page.
    IntStream.range(0, 1003)
        .parallel()
        .forEach(
            n ->
                bucket.put(
                    MONDAY + "%04d.%s".formatted(n, n % 50 == 0 || n > 995 ? "csv" : "txt"),
                    "Id,Qty\n%d,1\n".formatted(n)));
    start(CsvSource.at(top(), PATTERN));

    assertThat(replace().errors()).isEmpty();
    assertThat(rows()).hasSize(27).contains("0=1", "999=1", "1000=1", "1002=1");
    assertThat(proxy.requests).anyMatch(request -> request.contains("continuation-token"));
  }

  @Test
  void keysMayHaveOddCharacters() {
    List<String> names =
        List.of(
            "a b", "a+b", "a%20b", "100%", "a&b=c", "what?", "#1", "<x>'\"", "größe", "日本", "😀",
            "a\\b", "{x}[y]*", "a:b;c,d");
    names.forEach(
        name ->
            bucket.put(
                "in +%/2026-01-05/" + name + ".csv",
                "Id,Qty\n%d,1\n".formatted(names.indexOf(name))));
    bucket.put("in +%/2026-01-05/", "");
    bucket.put("in +%/2026-01-05/.hidden.csv", "not a delivery");
    start(CsvSource.at(top(), "in +%/{Day}/*.csv"));

    assertThat(replace().sources())
        .extracting(Outcome.SourceCounts::file)
        .containsExactlyInAnyOrderElementsOf(
            names.stream().map(name -> bucket.url("in +%/2026-01-05/" + name + ".csv")).toList());
    assertThat(rows()).hasSameSizeAs(names);
  }

  @Test
  void aRequiredMarkerHoldsALoadBack() {
    bucket.put(MONDAY + "a.csv", "Id,Qty\na,1\n");
    start(CsvSource.at(top(), PATTERN).require(Require.marker("trades/{Day}/_SUCCESS")));

    assertThat(failureOf(replace())).contains("_SUCCESS");
    bucket.put(MONDAY + "_SUCCESS", "");
    assertThat(replace().errors()).isEmpty();
    assertThat(rows()).containsExactly("a=1");
  }

  @Test
  void aCommandNamesOnlyObjectsInsideItsTopicsFolder() {
    bucket.put(MONDAY + "a.csv", "Id,Qty\na,1\n");
    bucket.put("private/2026-01-05/a.csv", "Id,Qty\nsecret,1\n");
    start(CsvSource.at(top(), PATTERN));

    for (String outside :
        List.of(
            bucket.url("private/2026-01-05/a.csv"),
            "trades/../private/2026-01-05/a.csv",
            "s3://other/" + MONDAY + "a.csv")) {
      assertThat(failureOf(load(outside))).contains("outside the topic's folder");
    }
    assertThat(load(bucket.url(MONDAY + "a.csv")).errors()).isEmpty();
    assertThat(rows()).containsExactly("a=1");
  }

  @Test
  void anObjectThatChangesWhileItIsReadIsNotCommitted() {
    bucket.put(MONDAY + "a.csv", LARGE);
    start(CsvSource.at(top(), PATTERN));
    proxy.before(A_LATER_RANGE, () -> bucket.put(MONDAY + "a.csv", LARGE.replace(",1", ",2")));

    assertThat(failureOf(replace())).contains("a.csv\" changed during the load.");
    assertThat(rows()).isEmpty();

    bucket.put(MONDAY + "0.csv", "Id,Qty\na,1\n");
    proxy.before(A_LATER_RANGE, () -> bucket.delete(MONDAY + "0.csv"));
    assertThat(failureOf(replace())).contains("0.csv\" changed during the load.");

    assertThat(replace().errors()).isEmpty();
    assertThat(rows()).hasSize(MANY).allMatch(row -> row.endsWith("=2"));
  }

  @Test
  void throttlingAndCutConnectionsAreRetried() {
    bucket.put(MONDAY + "a.csv", LARGE);
    start(CsvSource.at(top(), PATTERN));
    Map<String, Integer> tries = new ConcurrentHashMap<>();
    proxy.rule =
        request ->
            switch (tries.merge(
                request.lines().filter(line -> line.matches("(GET|Range).*")).toList().toString(),
                1,
                Integer::sum)) {
              case 1 -> Answer.THROTTLED;
              case 2 -> Answer.CUT;
              default -> Answer.WHOLE;
            };

    assertThat(replace().errors()).isEmpty();
    assertThat(rows()).hasSize(MANY);
    assertThat(tries.entrySet())
        .filteredOn(one -> one.getKey().contains("Range"))
        .hasSizeGreaterThan(2)
        .allMatch(one -> one.getValue() == 3);
  }

  @Test
  void aServerKilledHalfWayFailsTheCommandAndLeavesTheOldRows() throws IOException {
    try (S3Server server = S3Server.own();
        S3Proxy link = new S3Proxy(server)) {
      bucket = server.newBucket();
      bucket.put(MONDAY + "a.csv", "Id,Qty\nold,1\n");
      start(CsvSource.at(S3Server.at(link.port()).folder(bucket.url("")), PATTERN));
      replace();
      bucket.put(MONDAY + "a.csv", LARGE);
      link.before(A_LATER_RANGE, server::kill);

      assertThat(failureOf(replace()))
          .contains("a.csv\" cannot be read: S3 cannot be reached, or broke off");
      assertThat(rows()).containsExactly("old=1");

      server.start();
      assertThat(replace().errors()).isEmpty();
      assertThat(rows()).hasSize(MANY);
    }
  }

  @Test
  void aMissingBucketAndWrongCredentialsAreNotTakenForNoFiles() {
    start(CsvSource.at(S3Server.at(proxy.port()).folder("s3://absent"), PATTERN));
    assertThat(failureOf(replace()))
        .contains("S3 answers 404 NoSuchBucket. There is no bucket absent.");

    System.setProperty("aws.secretAccessKey", "a-wrong-secret");
    try {
      start(CsvSource.at(top(), PATTERN));
      assertThat(failureOf(replace()))
          .contains("S3 answers 403 SignatureDoesNotMatch. Check the credentials.")
          .doesNotContain("a-wrong-secret", S3Server.USER);
    } finally {
      System.setProperty("aws.secretAccessKey", S3Server.SECRET);
    }
  }

  @Test
  void aLargeObjectIsPutInPartsAndAFailedOneLeavesNothing() throws IOException {
    byte[] bytes = new byte[9 << 20];
    new Random(1).nextBytes(bytes);
    Storage storage = Storage.of(top());

    storage.put(top().resolve("whole"), bytes);
    assertThatThrownBy(
            () -> storage.put(top().resolve("short"), new ByteArrayInputStream(bytes), 10 << 20))
        .hasMessage("its source changed while it was copied");

    assertThat(Arrays.mismatch(bucket.get("whole"), bytes)).isNegative();
    assertThat(bucket.keys("")).containsExactly("whole");
    assertThat(bucket.client().listMultipartUploads(all -> all.bucket(bucket.name())).uploads())
        .isEmpty();
  }

  private Path top() {
    return S3Server.at(proxy.port()).folder(bucket.url(""));
  }

  private void start(FileSourceBuilder<?> source) {
    if (loader != null) {
      loader.close();
    }
    loader =
        TestLoader.of(
            Dataset.named("risk")
                .addTable(
                    Table.named("Trades")
                        .column("Day", DATE)
                        .column("Id", STRING)
                        .column("Qty", INT)
                        .key("Day", "Id")
                        .partitionBy("Day")
                        .build())
                .addTopic(Topic.named("trades", source.build()).into("Trades").build())
                .build());
  }

  private Outcome replace() {
    return loader.run(Command.replace("trades").scope("Day", LocalDate.of(2026, 1, 5)).build());
  }

  private Outcome load(String file) {
    return loader.run(
        Command.load("trades").scope("Day", LocalDate.of(2026, 1, 5)).files(List.of(file)).build());
  }

  private static String failureOf(Outcome outcome) {
    assertThat(outcome.status()).isEqualTo(Outcome.Status.FAILED);
    return outcome.errors().getFirst().message();
  }

  private List<String> rows() {
    return loader.query("Trades").stream()
        .map(row -> row.get("Id") + "=" + row.get("Qty"))
        .toList();
  }
}
