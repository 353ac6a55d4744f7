package dev.loadline.connectors.internal.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.loadline.connectors.internal.json.JsonFields.Slot;
import dev.loadline.processor.internal.ingest.split.Misspelling;
import dev.loadline.processor.internal.ingest.split.SourceBatch;
import dev.loadline.store.ColumnType;
import dev.loadline.store.internal.value.Names;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the records of one chunk into a batch. It notes those that have something that the fields
 * do not foresee, and the batch is then of no use.
 */
final class RecordParser {

  private static final String MISSING =
      "is missing. To leave it empty, write null, list it in optionalColumns, or set absentAsNull: true.";

  /** Where a record begins in its chunk. */
  record Start(int at, long line) {}

  private final byte[] bytes;
  private final Slot root;
  private final boolean absentAsNull;
  private final int[] read;
  private final int[] required;
  private final Misspelling[] misspellings;
  private final SourceBatch batch;
  private final List<Start> unforeseen = new ArrayList<>();

  /** By field; null for one that is not read. */
  private final @Nullable FieldCells[] cells;

  /** For each place, the member that came first in it last time, and the one that came after it. */
  private final @Nullable Slot[] firstIn;

  private final @Nullable Slot[] nextAfter;

  /** For each place, the number of the last record that had it. */
  private final int[] visitedIn;

  /** For each field, the number of the last record that had it. */
  private final int[] givenIn;

  /** For each field, read or not, the number of the last record that had more than a null there. */
  private final int[] filledIn;

  /** The record's nulls that have fields below them. */
  private final List<Slot> emptied = new ArrayList<>();

  private int number;
  private int start;
  private int end;
  private boolean isUnforeseen;
  private @Nullable String fault;

  /** There is room for so many rows before the batch has to grow. */
  RecordParser(JsonFields fields, FieldSelection taken, byte[] bytes, int length, int rows) {
    int size = fields.names().size();
    this.bytes = bytes;
    root = fields.root();
    absentAsNull = taken.absentAsNull();
    read = taken.read();
    required = taken.required();
    misspellings = taken.misspellings().toArray(Misspelling[]::new);
    batch = new SourceBatch(size, rows, bytes, length + JsonScanner.SPARE_BYTES);
    if (absentAsNull) {
      batch.takeAbsentAsNull();
    }
    cells = new FieldCells[size];
    for (int field : read) {
      ColumnType type = taken.uses().get(field).type().orElse(null);
      cells[field] = new FieldCells(batch, field, type, rows);
    }
    firstIn = new Slot[fields.placeCount()];
    nextAfter = new Slot[fields.placeCount()];
    visitedIn = new int[fields.placeCount()];
    givenIn = new int[size];
    filledIn = new int[size];
  }

  /** Reads the next value as a record, which {@link #end} or {@link #reject} must follow. */
  void parse(JsonScanner scanner) {
    byte first = scanner.peek();
    begin(scanner.at);
    if (first == '{') {
      members(scanner, root, 1);
      end = scanner.at;
      return;
    }
    scanner.skipValue(0);
    end = scanner.at;
    String kind =
        switch (first) {
          case '[' -> "an array";
          case '"' -> "a string";
          case 'n', 't', 'f' -> new String(scanner.bytes, start, scanner.at - start, US_ASCII);
          default -> "a number";
        };
    fault = "it is " + kind + ", not an object";
  }

  /** As {@link #parse}, for a record that is only this text, in each of these fields. */
  void plain(int[] fields, int from, int to) {
    begin(from);
    end = to;
    for (int field : fields) {
      givenIn[field] = number;
      batch.column(field).span(batch.size(), from, to, true);
    }
    if (fields.length == 0) {
      fault = "it has no value, and its key is not a JSON object that names the key's columns";
    }
  }

  private void begin(int at) {
    number++;
    start = at;
    isUnforeseen = false;
    fault = null;
    emptied.clear();
  }

  /** Of the record that was parsed last. */
  boolean isUnforeseen() {
    return isUnforeseen;
  }

  void end(long line, boolean deletes) {
    if (deletes && fault == null) {
      batch.markDeletion(batch.size());
    }
    end(line);
  }

  void end(long line) {
    if (isUnforeseen) {
      unforeseen.add(new Start(start, line));
    }
    if (fault != null) {
      reject(line, fault, new String(bytes, start, end - start, StandardCharsets.UTF_8));
      return;
    }
    for (int i = 0; i < misspellings.length; i++) {
      Misspelling pair = misspellings[i];
      if (givenIn[pair.field()] != number && filledIn[pair.other()] == number) {
        givenIn[pair.field()] = number;
        cellsOf(pair.field()).unfit(pair.problem());
      }
    }
    for (int i = 0; i < emptied.size(); i++) {
      emptyBelow(emptied.get(i));
    }
    for (int field : required) {
      if (givenIn[field] != number && absentAsNull) {
        cellsOf(field).none();
      } else if (givenIn[field] != number) {
        cellsOf(field).unfit(MISSING);
      }
    }
    batch.endRecord(line, start, end);
  }

  void reject(long line, String reason, String written) {
    for (int field : read) {
      cellsOf(field).drop();
    }
    batch.reject(line, reason, written);
  }

  List<Start> unforeseen() {
    return unforeseen;
  }

  SourceBatch finish() {
    for (int field : read) {
      cellsOf(field).finish();
    }
    return batch;
  }

  private void members(JsonScanner scanner, Slot object, int depth) {
    @Nullable Slot[] guesses = firstIn;
    int previous = object.number;
    for (boolean more = scanner.enter(depth, '}'); more; more = scanner.hasMore('}')) {
      scanner.peek();
      Slot member = guesses[previous];
      if (member != null && member.isSpelledAt(scanner.bytes, scanner.at)) {
        scanner.at += member.spellingLength;
      } else {
        member = object.members.get(scanner.name());
        guesses[previous] = member;
      }
      scanner.expect(':');
      if (member == null) {
        isUnforeseen = true;
        scanner.skipValue(depth);
        continue;
      }
      if (visitedIn[member.number] == number && fault == null) {
        fault = "it has the key " + Names.quote(member.path) + " twice. Keep one";
      }
      visitedIn[member.number] = number;
      value(scanner, member, depth);
      guesses = nextAfter;
      previous = member.number;
    }
  }

  private void value(JsonScanner scanner, Slot slot, int depth) {
    byte first = scanner.peek();
    int from = scanner.at;
    FieldCells out = slot.field == JsonFields.NONE ? null : claim(slot, first != 'n');
    if (first == '"') {
      foresee(slot, JsonPathNode.SCALAR);
      boolean escaped = scanner.skipString();
      if (out != null) {
        out.string(scanner, from, escaped);
      }
    } else if (first <= 'Z' || first == 't' || first == 'f') {
      foresee(slot, JsonPathNode.SCALAR);
      scanner.skipBare();
      if (out != null) {
        out.bare(scanner.bytes, from, scanner.at);
      }
    } else {
      other(scanner, slot, out, depth);
    }
  }

  private void other(JsonScanner scanner, Slot slot, @Nullable FieldCells out, int depth) {
    byte first = scanner.peek();
    if (first == '[') {
      array(scanner, slot, out, depth + 1);
    } else if (first == '{') {
      if (out != null) {
        out.unfit("is an object. Name a field inside it, by its path.");
      }
      members(scanner, slot, depth + 1);
    } else {
      foresee(slot, JsonPathNode.NULL);
      scanner.skipBare();
      if (out != null) {
        out.none();
      }
      if (slot.below.length > 0) {
        emptied.add(slot);
      }
    }
  }

  private void array(JsonScanner scanner, Slot array, @Nullable FieldCells out, int depth) {
    foresee(array, JsonPathNode.ARRAY);
    boolean ofDoubles = out != null && out.startArray();
    int index = 0;
    for (boolean more = scanner.enter(depth, ']'); more; more = scanner.hasMore(']')) {
      if (scanner.peek() == '{') {
        foresee(array, JsonPathNode.OBJECT_IN_ARRAY);
      }
      int from = scanner.at;
      Slot element = array.elements.isEmpty() ? null : array.elements.get(index++);
      if (element == null) {
        scanner.skipValue(depth);
      } else {
        value(scanner, element, depth);
      }
      ofDoubles = ofDoubles && out != null && out.element(scanner.bytes, from, scanner.at);
    }
    if (out != null) {
      out.endArray(ofDoubles);
    }
  }

  private void foresee(Slot slot, int kind) {
    isUnforeseen |= (slot.held & kind) == 0;
  }

  /** Null unless the place fills a field that is read. Two spellings may stand for one field. */
  private @Nullable FieldCells claim(Slot slot, boolean filled) {
    int field = slot.field;
    if (filled) {
      filledIn[field] = number;
    }
    FieldCells out = cells[field];
    if (out != null && givenIn[field] == number && fault == null) {
      fault = twoSpellings(slot);
    }
    givenIn[field] = number;
    return out;
  }

  private static String twoSpellings(Slot slot) {
    return "it has %s in two spellings, which differ only in letter case, spaces or nesting. Keep one"
        .formatted(Names.quote(slot.path));
  }

  private void emptyBelow(Slot slot) {
    for (int field : slot.below) {
      if (cells[field] != null && givenIn[field] != number) {
        givenIn[field] = number;
        cellsOf(field).none();
      }
    }
  }

  private FieldCells cellsOf(int field) {
    return Objects.requireNonNull(cells[field]);
  }
}
