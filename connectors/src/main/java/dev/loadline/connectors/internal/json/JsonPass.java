package dev.loadline.connectors.internal.json;

import dev.loadline.connectors.internal.files.FileText;
import dev.loadline.connectors.internal.files.WrongHeaderException;
import dev.loadline.connectors.internal.json.JsonLayout.Chunk;
import dev.loadline.connectors.internal.json.JsonLayout.Parsed;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.Split;
import dev.loadline.processor.internal.ingest.split.SplitReader;
import dev.loadline.processor.source.Records;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One pass over a file's records. Those that its survey does not foresee are shown to that. */
final class JsonPass {

  /** The garbage collector takes an array of half a megabyte for a huge one. */
  private static final int CHUNK_BYTES = 480_000;

  /** A batch has a cell for every field of every record, however few of them each has. */
  private static final int MOST_FIELDS_TIMES_BYTES = 32_000_000;

  private final FieldSurvey survey;
  private final FieldSelection taken;
  private final ByteWindow window;
  private final JsonLayout layout;
  private int rowsExpected = 16;

  /** Where it {@code mayGuess}, the file can be read again after a wrong guess. */
  JsonPass(
      JsonFile file,
      FileText text,
      boolean byLines,
      boolean mayGuess,
      FieldSurvey survey,
      FieldSelection taken)
      throws IOException {
    this.survey = survey;
    this.taken = taken;
    int bytes = Math.min(CHUNK_BYTES, MOST_FIELDS_TIMES_BYTES / (1 + taken.read().length));
    window = new ByteWindow(text.utf8(), bytes);
    layout = byLines ? new LineLayout(file, window) : new FreeLayout(file, window, mayGuess);
  }

  /** Surveys at most so many chunks, and says whether the file ended within them. */
  boolean survey(long chunks) throws IOException {
    for (long done = 0; done < chunks || window.atEnd(); done++) {
      ChunkSplit split = next();
      if (split == null) {
        return true;
      }
      split.read();
      split.learn(split.settle());
      split.taken();
    }
    return false;
  }

  /**
   * Says how many records there were, rejected ones included.
   *
   * @throws WrongHeaderException if the records have another header than the survey gave before
   */
  long readInto(Records records) throws IOException {
    try {
      return SplitReader.read(this::next, records);
    } catch (LineLayout.NotLines | FreeLayout.WrongCut e) {
      throw new WrongHeaderException();
    }
  }

  private @Nullable ChunkSplit next() throws IOException {
    Chunk chunk = layout.next();
    return chunk == null ? null : new ChunkSplit(chunk);
  }

  private final class ChunkSplit implements Split {

    private final Chunk chunk;
    private final int rows = rowsExpected;
    private JsonFields fields = survey.fields();
    private List<RecordParser.Start> unforeseen = List.of();
    private @Nullable Parsed parsed;

    ChunkSplit(Chunk chunk) {
      this.chunk = chunk;
    }

    @Override
    public long bytes() {
      return chunk.length();
    }

    @Override
    public SourceBatch read() {
      RecordParser records = new RecordParser(fields, taken, chunk.bytes(), chunk.length(), rows);
      parsed = chunk.parse(records);
      unforeseen = records.unforeseen();
      return records.finish();
    }

    @Override
    public SourceBatch inTurn(SourceBatch read) throws IOException {
      long shift = settle();
      if (unforeseen.isEmpty()) {
        rowsExpected = read.size() + read.size() / 16 + 16;
        read.shiftLines(shift);
        return read;
      }
      learn(shift);
      if (!survey.fields().names().equals(fields.names())) {
        throw new WrongHeaderException();
      }
      fields = survey.fields();
      return inTurn(read());
    }

    @Override
    public void taken() {
      window.reuse(chunk.bytes());
    }

    long settle() throws IOException {
      return Objects.requireNonNull(parsed).settle();
    }

    void learn(long shift) {
      JsonScanner scanner = new JsonScanner(chunk.bytes(), chunk.length(), true);
      for (RecordParser.Start start : unforeseen) {
        scanner.at = start.at();
        try {
          survey.learn(scanner);
        } catch (JsonLimits.Passed e) {
          throw e.at(shift + start.line());
        }
      }
    }
  }
}
