package dev.loadline.processor.internal.journal.fold;

import dev.loadline.store.internal.rocks.Note;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The notes of a segment's store at one moment, on this node or another. */
@FunctionalInterface
public interface Notes {
  /** In order, the first of those from one key up to, but not including, another. */
  List<Note> scan(byte[] from, byte[] to, int limit);

  /** All in the range, fetched a page at a time. */
  default Stream<Note> all(byte[] from, byte[] to) {
    int page = 512;
    return Stream.iterate(
            scan(from, to, page),
            notes -> !notes.isEmpty(),
            notes -> notes.size() < page ? List.of() : scan(notes.getLast().nextKey(), to, page))
        .flatMap(List::stream);
  }

  /** These and the others. Where both have a key, its note is this one's. */
  default Notes with(Notes others) {
    return (from, to, limit) -> {
      SortedSet<Note> both =
          new TreeSet<>(Comparator.comparing(Note::key, Arrays::compareUnsigned));
      both.addAll(scan(from, to, limit));
      both.addAll(others.scan(from, to, limit));
      return both.stream().limit(limit).toList();
    };
  }

  default Optional<Note> first(byte[] from, byte[] to) {
    return scan(from, to, 1).stream().findFirst();
  }

  /** The key of a note that belongs to an entry of the journal: [kind:1][entry:8]. */
  static byte[] key(char kind, long entry) {
    return ByteBuffer.allocate(1 + Long.BYTES).put((byte) kind).putLong(entry).array();
  }

  /** The entry that ends a note's key. */
  static long entryOf(Note note) {
    return ByteBuffer.wrap(note.key()).getLong(note.key().length - Long.BYTES);
  }
}
