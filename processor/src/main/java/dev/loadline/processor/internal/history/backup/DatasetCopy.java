package dev.loadline.processor.internal.history.backup;

import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.command.json.OutcomeJson;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.recovery.RetainedHistory;
import dev.loadline.processor.internal.history.recovery.SegmentStores;
import dev.loadline.processor.internal.history.recovery.TemporaryStore;
import dev.loadline.processor.internal.history.snapshot.BackupWriter;
import dev.loadline.processor.internal.journal.Commit;
import dev.loadline.processor.internal.journal.CommitReader;
import dev.loadline.processor.internal.journal.CommitWriter;
import dev.loadline.processor.internal.journal.JournalEntry;
import dev.loadline.processor.internal.journal.fold.FoldPosition;
import dev.loadline.processor.internal.port.JournalTail;
import dev.loadline.processor.internal.read.ExportQuery;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.store.internal.layer.Scratch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Takes a backup without holding up a command. It copies one segment's store after the other, as a
 * reader, and then adds to each what its journal has up to the furthest token among them.
 *
 * @param reads starts a read of the newest rows
 * @param whileWaiting throws to give up on a segment, whose number it gets, that has yet to reach
 *     that token
 */
public record DatasetCopy(
    Definition dataset, SegmentStores stores, Supplier<Reading> reads, IntConsumer whileWaiting) {

  private static final Duration PAUSE = Duration.ofMillis(200);

  /** Returns the backup's token. */
  public StreamToken writeTo(BackupWriter backup) {
    List<FoldPosition> copied = new ArrayList<>();
    while (copied.size() < dataset.segments()) {
      int segment = copied.size();
      copied.add(backup.addStore(segment, pieces -> export(segment, pieces)));
    }
    StreamToken token =
        copied.stream().map(FoldPosition::token).reduce(StreamToken.START, StreamToken::upperBound);
    for (int segment = 0; segment < copied.size(); segment++) {
      if (!copied.get(segment).token().covers(token)) {
        addTail(backup, segment, copied.get(segment), token);
      }
    }
    backup.finish(dataset.name(), token);
    return token;
  }

  private FoldPosition export(int segment, Consumer<byte[]> pieces) {
    try (Reading reading = reads.get()) {
      for (byte[] from = {}; ; ) {
        ExportQuery.Found page = reading.ask(segment, new ExportQuery(from));
        pieces.accept(page.items());
        from = page.next();
        if (from.length == 0) {
          return page.folded();
        }
      }
    }
  }

  private void addTail(BackupWriter backup, int segment, FoldPosition from, StreamToken token) {
    try (RetainedHistory past = stores.past(segment);
        TemporaryStore blank = past.openBlank();
        Scratch scratch = blank.store().scratch();
        JournalTail records = past.follow(from.place())) {
      CommitReader commits = new CommitReader(records, from.place());
      List<JournalEntry> entries = new ArrayList<>();
      Commit last;
      do {
        while (!records.isReady()) {
          whileWaiting.accept(segment);
          records.await(PAUSE);
        }
        last = commits.next(scratch);
        entries.addAll(last.entries());
      } while (!last.token().covers(token));
      List<JournalEntry> before =
          entries.stream().takeWhile(each -> isBefore(each, token)).toList();
      if (!before.isEmpty()) {
        Commit tail = new Commit(before, token, last.commands(), last.time());
        backup.addTail(segment, from, new CommitWriter(tail, from.place()));
      }
    }
  }

  private static boolean isBefore(JournalEntry entry, StreamToken token) {
    return !(entry instanceof JournalEntry.Answer answer)
        || token.covers(StreamToken.parse(OutcomeJson.read(answer.outcome()).token()));
  }
}
