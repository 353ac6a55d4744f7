package dev.loadline.connectors.internal.json;

import dev.loadline.connectors.internal.files.MalformedFileException;
import dev.loadline.connectors.internal.json.JsonScanner.NotJson;
import dev.loadline.connectors.internal.json.RecordParser.Start;
import dev.loadline.store.internal.value.Names;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Valid JSON values, with line breaks anywhere: records, arrays of them, or wrapping objects. It
 * walks them in steps, each of a record or a bracket. A step that meets the window's end changes
 * nothing, and is taken again with more text.
 *
 * <p>Walking is for one thread. So, where it may guess, it cuts an array at a {@link
 * RecordSeparator} without walking there, and the thread that parses the chunk proves the cut.
 */
final class FreeLayout implements JsonLayout {

  /** A cut was wrong, or the file has a fault. It has to be read without guesses, which tells. */
  static final class WrongCut extends RuntimeException {
    private static final long serialVersionUID = 1;

    WrongCut() {
      super(null, null, false, false);
    }
  }

  private static final int MOST_KEYS_IN_HINT = 20;

  /** An object or array that is open, and is no record nor part of one. */
  private static final class Wrapper {
    final String path;
    final boolean isArray;
    final boolean holdsRecords;
    long size;

    Wrapper(String path, boolean isArray, boolean holdsRecords) {
      this.path = path;
      this.isArray = isArray;
      this.holdsRecords = holdsRecords;
    }
  }

  private final JsonFile file;
  private final ByteWindow window;
  private final Optional<String> recordsPath;
  private final Optional<String> recordsKey;
  private final Deque<Wrapper> open = new ArrayDeque<>();
  private final Set<String> keysSeen = new LinkedHashSet<>();
  private @Nullable Boolean opensWithArray;
  private long line = 1;

  /** Where the value of the step in hand begins. */
  private long valueLine;

  private long outermostLine;
  private int arraysFound;

  private boolean mayGuess;
  private @Nullable RecordSeparator separator;
  private boolean hasGuessed;

  /** Those of the guessed chunks that have had their turn, which {@link #line} leaves out. */
  private long unwalkedLines;

  FreeLayout(JsonFile file, ByteWindow window, boolean mayGuess) {
    this.mayGuess = mayGuess;
    this.file = file;
    this.window = window;
    recordsPath = file.recordsPath();
    recordsKey = recordsPath.map(JsonFields::key);
  }

  /** Whether the first line's values are JSON that goes on in the next, or are too long for one. */
  static boolean leavesItsLine(ByteWindow window) throws IOException {
    while (true) {
      window.fill();
      JsonScanner scanner = new JsonScanner(window.bytes(), window.end(), true);
      try {
        while (scanner.line == 0) {
          scanner.skipValue(0);
        }
        return true;
      } catch (NotJson e) {
        if (JsonLimits.isLongRecord(window.bytes(), 0, scanner.at)) {
          return true;
        }
        if (!mayGoOn(scanner, window)) {
          return false;
        }
      } catch (JsonLimits.Passed e) {
        return true;
      }
    }
  }

  @Override
  public @Nullable Chunk next() throws IOException {
    try {
      return cut();
    } catch (MalformedFileException e) {
      throw hasGuessed ? new WrongCut() : e;
    }
  }

  private @Nullable Chunk cut() throws IOException {
    List<Start> starts = new ArrayList<>();
    while (true) {
      window.fill();
      int guess = guessedLength();
      if (guess > 0) {
        hasGuessed = true;
        return new Values(window.cut(guess), guess, null);
      }
      int length = walk(starts);
      if (length > 0) {
        if (mayGuess && starts.size() > 1) {
          separator = RecordSeparator.of(window.bytes(), length, starts);
          mayGuess = false;
        }
        return new Values(window.cut(length), length, starts);
      }
      if (window.atEnd()) {
        return null;
      }
      if (JsonLimits.isLongRecord(window.bytes(), 0, window.end())) {
        throw JsonLimits.longRecord().at(valueLine);
      }
    }
  }

  private int guessedLength() {
    Wrapper around = open.peek();
    boolean isAfterARecord = around != null && around.holdsRecords && around.size > 0;
    return separator == null
            || !isAfterARecord
            || window.atEnd()
            || window.end() > JsonLimits.RECORD_CHARS
        ? 0
        : separator.lastEnd(window.bytes(), window.end());
  }

  /** Takes all the steps that the window holds, and tells where the last one ends. */
  private int walk(List<Start> starts) throws IOException {
    JsonScanner scanner = new JsonScanner(window.bytes(), window.end(), true);
    scanner.line = line;
    int done = 0;
    try {
      while (step(scanner, starts)) {
        if (JsonLimits.isLongRecord(scanner.bytes, done, scanner.at)) {
          throw JsonLimits.longRecord();
        }
        done = scanner.at;
        line = scanner.line;
      }
    } catch (NotJson e) {
      if (JsonLimits.isLongRecord(scanner.bytes, done, scanner.at)) {
        throw JsonLimits.longRecord().at(valueLine);
      }
      if (!mayGoOn(scanner, window)) {
        throw file.notJson(scanner.line);
      }
    } catch (JsonLimits.Passed e) {
      throw e.at(valueLine);
    }
    return done;
  }

  private static boolean mayGoOn(JsonScanner scanner, ByteWindow window) {
    return !window.atEnd() && scanner.at + JsonScanner.SPARE_BYTES > window.end();
  }

  /** Says whether there was one. */
  private boolean step(JsonScanner scanner, List<Start> starts) {
    byte first = scanner.peek();
    valueLine = scanner.line;
    Wrapper around = open.peek();
    if (around == null) {
      if (scanner.at == window.end()) {
        return false;
      }
      opensWithArray = opensWithArray == null ? first == '[' : opensWithArray;
      outermostLine = scanner.line;
      if (recordsPath.isPresent() || (opensWithArray && first == '[')) {
        wrapping(scanner, "");
      } else {
        record(scanner, starts);
      }
    } else if (scanner.skip(around.isArray ? ']' : '}')) {
      open.pop();
    } else {
      member(scanner, around, starts);
    }
    if (open.isEmpty() && recordsPath.isPresent()) {
      requireOneArray(recordsPath.get());
    }
    return true;
  }

  private void member(JsonScanner scanner, Wrapper around, List<Start> starts) {
    if (around.size > 0) {
      scanner.expect(',');
    }
    if (around.holdsRecords) {
      record(scanner, starts);
    } else {
      String name = around.isArray ? String.valueOf(around.size) : scanner.name();
      if (!around.isArray) {
        scanner.expect(':');
      }
      wrapping(scanner, around.path.isEmpty() ? name : around.path + "." + name);
    }
    around.size++;
  }

  private void wrapping(JsonScanner scanner, String path) {
    byte first = scanner.peek();
    if (first != '[' && first != '{') {
      skipValue(scanner);
      return;
    }
    if (open.size() == JsonLimits.DEPTH) {
      throw JsonLimits.deepRecord();
    }
    boolean isArray = first == '[';
    boolean holdsRecords = isArray && recordsKey.map(JsonFields.key(path)::equals).orElse(true);
    arraysFound += holdsRecords ? 1 : 0;
    if (isArray && !holdsRecords && !path.isEmpty() && keysSeen.size() < MOST_KEYS_IN_HINT) {
      keysSeen.add(path);
    }
    scanner.at++;
    open.push(new Wrapper(path, isArray, holdsRecords));
  }

  private void record(JsonScanner scanner, List<Start> starts) {
    scanner.peek();
    Start start = new Start(scanner.at, scanner.line);
    valueLine = scanner.line;
    skipValue(scanner);
    starts.add(start);
  }

  private void skipValue(JsonScanner scanner) {
    scanner.skipValue(open.size());
    if (scanner.at == window.end() && !window.atEnd()) {
      // A number may go on.
      throw new NotJson();
    }
  }

  private void requireOneArray(String path) {
    if (arraysFound != 1) {
      throw new MalformedFileException(
          outermostLine,
          "It must have one array at %s, which records names. Correct or remove that option.%s"
              .formatted(Names.quote(path), Names.hint(path, keysSeen)));
    }
    arraysFound = 0;
  }

  private final class Values implements Chunk {
    private final byte[] bytes;
    private final int length;

    /** Of records that are known to be JSON. Null for a guess, where each follows a comma. */
    private final @Nullable List<Start> starts;

    private final long firstLine = line;
    private final int depth = open.size();
    private final boolean restsOnAGuess = hasGuessed;
    private long shift = -1;

    Values(byte[] bytes, int length, @Nullable List<Start> starts) {
      this.bytes = bytes;
      this.length = length;
      this.starts = starts;
    }

    @Override
    public byte[] bytes() {
      return bytes;
    }

    @Override
    public int length() {
      return length;
    }

    @Override
    public Parsed parse(RecordParser records) {
      JsonScanner scanner = new JsonScanner(bytes, length, true);
      if (starts == null) {
        parseGuess(scanner, records);
        return () -> settle(scanner.line);
      }
      for (Start start : starts) {
        scanner.at = start.at();
        try {
          records.parse(scanner);
        } catch (JsonLimits.Passed e) {
          throw restsOnAGuess ? new WrongCut() : e.at(start.line());
        }
        records.end(start.line());
      }
      return () -> settle(0);
    }

    private void parseGuess(JsonScanner scanner, RecordParser records) {
      scanner.outerDepth = depth;
      try {
        while (scanner.at < length) {
          scanner.expect(',');
          scanner.peek();
          long start = firstLine + scanner.line;
          records.parse(scanner);
          records.end(start);
        }
      } catch (NotJson | JsonLimits.Passed e) {
        throw new WrongCut();
      }
    }

    private long settle(long ownLines) {
      if (shift < 0) {
        shift = unwalkedLines;
        unwalkedLines += ownLines;
      }
      return shift;
    }
  }
}
