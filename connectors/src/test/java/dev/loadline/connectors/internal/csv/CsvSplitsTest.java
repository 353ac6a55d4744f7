package dev.loadline.connectors.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.connectors.internal.files.FileFormat;
import dev.loadline.connectors.internal.files.FileInput;
import dev.loadline.connectors.internal.files.FileSource;
import dev.loadline.connectors.internal.files.PathPattern;
import dev.loadline.connectors.internal.files.Requirements;
import dev.loadline.connectors.internal.files.ZipEntries;
import dev.loadline.processor.command.Command;
import dev.loadline.processor.command.LoadError;
import dev.loadline.processor.command.Outcome;
import dev.loadline.processor.dataset.Dataset;
import dev.loadline.processor.dataset.Topic;
import dev.loadline.processor.source.Header;
import dev.loadline.processor.source.Records;
import dev.loadline.processor.source.Source;
import dev.loadline.processor.testkit.TestLoader;
import dev.loadline.store.Row;
import dev.loadline.store.internal.text.Spaces;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is in a file, reading pieces of it on other threads changes nothing. */
class CsvSplitsTest {
  private static final int ONE_PIECE = 1 << 20;

  @TempDir Path folder;

  @Test
  void outcomesAndRowsAreThoseOfReadingOnePiece() throws IOException {
    int loaded = 0;
    int failed = 0;
    for (int seed = 0; seed < Integer.getInteger("seeds", 25); seed++) {
      Random random = new Random(seed);
      UntidyFile file = new UntidyFile(random);
      int[] bufferSize = {ONE_PIECE};
      FileFormat format =
          new FileFormat() {
            @Override
            public Content read(FileInput input, Function<Header, Records> open)
                throws IOException {
              return new CsvFormat(file.options, bufferSize[0]).read(input, open);
            }

            @Override
            public FileFormat withEncoding(Charset encoding) {
              throw new UnsupportedOperationException();
            }
          };
      try (TestLoader loader = TestLoader.of(dataset(file, format))) {
        for (int version = 0; version < 12; version++) {
          byte[] bytes = file.next();
          Files.write(folder.resolve("t.csv"), bytes);
          bufferSize[0] = ONE_PIECE;
          Result expected = load(loader);
          bufferSize[0] = 4 << random.nextInt(11);

          assertThat(load(loader))
              .as("seed %s, version %s:%n%s", seed, version, new String(bytes, UTF_8))
              .isEqualTo(expected);

          loaded += expected.rows().size();
          failed += expected.status() == Outcome.Status.FAILED ? 1 : 0;
        }
      }
    }
    assertThat(loaded).isPositive();
    assertThat(failed).isPositive();
  }

  @Test
  void utf8IsValidWhereTheJdkDecodesIt() {
    Random random = new Random(1);
    byte[] edges = HexFormat.of().parseHex("417f808f909fa0bfc0c1c2dfe0e1edeeeff0f1f4f5ff");
    for (int round = 0; round < 100_000; round++) {
      int length = random.nextInt(7);
      byte[] bytes = new byte[length + Long.BYTES];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = edges[random.nextInt(edges.length)];
      }
      ByteBuffer decoded = ByteBuffer.wrap(bytes, 0, length);
      UTF_8.newDecoder().decode(decoded, CharBuffer.allocate(length), true);

      assertThat(Utf8.validLength(bytes, length)).isEqualTo(decoded.position());
    }
  }

  @Test
  void spacesAreTheSameInBytesAsInCharacters() {
    for (char c = 0; c < Character.MIN_SURROGATE; c++) {
      byte[] bytes = (c + "..").getBytes(UTF_8);

      assertThat(Utf8.isInSpace(bytes, 0))
          .isEqualTo(Utf8.isInSpace(bytes, bytes.length - 3))
          .isEqualTo(Spaces.isSpace(c));
    }
  }

  private record Result(
      Outcome.Status status,
      List<Outcome.SourceCounts> sources,
      List<LoadError> errors,
      List<Row> rows) {}

  private static Result load(TestLoader loader) {
    Outcome outcome = loader.run(Command.load("t").scope("Day", UntidyFile.DAY).build());
    List<Row> rows = loader.query("T").list();
    loader.run(Command.unload("t").scope("Day", UntidyFile.DAY).build());
    return new Result(outcome.status(), outcome.sources(), outcome.errors(), rows);
  }

  private Dataset dataset(UntidyFile file, FileFormat format) {
    Source source =
        new FileSource(
            folder, PathPattern.parse("t.csv"), Requirements.NONE, format, ZipEntries.ALL);
    return Dataset.named("d")
        .addTable(file.table)
        .addTopic(Topic.named("t", source).into("T").maxRejects(20).build())
        .build();
  }
}
