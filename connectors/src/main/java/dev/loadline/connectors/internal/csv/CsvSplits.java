package dev.loadline.connectors.internal.csv;

import dev.loadline.connectors.internal.files.FileText;
import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.processor.internal.ingest.split.Split;
import dev.loadline.processor.internal.ingest.split.Splits;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A file's rows, a piece at a time. Each piece is scanned ahead of its turn, on the guess that a
 * row starts there and none is held. A quoted line break makes the guess wrong, and the piece is
 * then scanned again in its turn, so the result is the same with any pieces and any number of
 * threads.
 */
final class CsvSplits implements Splits {

  /** What a guess takes its first line to be. It is not the file's first. */
  private static final long GUESSED_LINE = 2;

  private final FileText file;
  private final PieceReader pieces;
  private final CsvSyntax syntax;
  private final RowRules rules;
  private final int[] fieldsRead;
  private @Nullable TextPiece first;
  private boolean atEnd;
  private double rowsPerByte;

  /** Batches to fill again, which are still in the processor's cache. */
  private final Queue<SourceBatch> spent = new ConcurrentLinkedQueue<>();

  // What the pieces that have had their turn leave to the next.
  private final Deque<PieceScan.Held> footer = new ArrayDeque<>();
  private final List<TextPiece> unfinished = new ArrayList<>();
  private long nextLine;

  /** The rows start where {@code start} has stopped, and go on in the pieces. */
  CsvSplits(
      FileText file,
      RowScanner start,
      PieceReader pieces,
      CsvSyntax syntax,
      RowRules rules,
      int[] fieldsRead) {
    this.file = file;
    this.pieces = pieces;
    this.syntax = syntax;
    this.rules = rules;
    this.fieldsRead = fieldsRead;
    first = start.rest();
    nextLine = start.nextLine();
  }

  @Override
  public @Nullable Split next() throws IOException {
    if (atEnd) {
      return null;
    }
    TextPiece piece = first == null ? pieces.next() : first;
    first = null;
    atEnd = piece.isLast();
    return new PieceSplit(piece, (int) (1.1 * rowsPerByte * piece.length()));
  }

  /** The rows that were still held at the file's end. */
  Deque<PieceScan.Held> footer() {
    return footer;
  }

  private final class PieceSplit implements Split {

    private final TextPiece piece;
    private final int expectedRows;
    private @Nullable PieceScan scan;

    PieceSplit(TextPiece piece, int expectedRows) {
      this.piece = piece;
      this.expectedRows = expectedRows;
    }

    @Override
    public long bytes() {
      return piece.length();
    }

    @Override
    public SourceBatch read() {
      scan = scan(piece, GUESSED_LINE, new ArrayDeque<>());
      return scan.batch();
    }

    @Override
    public SourceBatch inTurn(SourceBatch guessed) {
      PieceScan own = Objects.requireNonNull(scan);
      if (unfinished.isEmpty() && footer.isEmpty() && own.endsCleanly()) {
        guessed.shiftLines(nextLine - GUESSED_LINE);
        nextLine += own.rows().nextLine() - GUESSED_LINE;
        rowsPerByte = (double) guessed.size() / Math.max(1, piece.length());
        return guessed;
      }
      unfinished.add(piece);
      int scanned = unfinished.getFirst().length();
      int added = unfinished.stream().mapToInt(TextPiece::length).sum() - scanned;
      if (unfinished.size() > 1 && added < TextPiece.growthAfter(scanned) && !piece.isLast()) {
        scan = null;
        return new SourceBatch(rules.fields(), 0);
      }
      own = scan(TextPiece.join(unfinished), nextLine, footer);
      scan = own;
      unfinished.clear();
      nextLine = own.rows().nextLine();
      return own.batch();
    }

    @Override
    public void taken() throws IOException {
      if (scan == null) {
        return;
      }
      MalformedFileException fault = scan.fault();
      if (fault != null) {
        throw fault;
      }
      if (scan.rows().isUndecodable()) {
        throw file.undecodable();
      }
      if (scan.rows().hasRest()) {
        unfinished.add(scan.rows().rest());
      }
      pieces.reuse(piece);
      if (scan.batch().size() <= expectedRows) {
        spent.add(scan.batch());
      }
    }

    private PieceScan scan(TextPiece text, long firstLine, Deque<PieceScan.Held> held) {
      RowScanner rows = new RowScanner(text, syntax, firstLine);
      SourceBatch old = spent.poll();
      SourceBatch batch =
          old == null
              ? new SourceBatch(rules.fields(), expectedRows, rows.text())
              : old.cleared(rows.text());
      return new PieceScan(rows, rules, fieldsRead, held, batch);
    }
  }
}
