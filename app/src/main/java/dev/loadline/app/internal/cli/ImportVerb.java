package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.node.OfflineImport;
import dev.loadline.app.internal.node.runtime.Deadline;
import dev.loadline.app.internal.node.runtime.Lifetime;
import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.app.internal.output.ProgressLine;
import dev.loadline.app.internal.output.RowWriter;
import dev.loadline.checkpoint.internal.stream.StreamToken;
import dev.loadline.processor.internal.history.snapshot.Backup;
import dev.loadline.processor.internal.history.snapshot.SnapshotException;
import dev.loadline.processor.internal.history.snapshot.StoredSnapshot;
import dev.loadline.processor.internal.journal.JournalException;
import dev.loadline.processor.internal.operation.SegmentActivity.Progress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code import}: fills an empty dataset, in this process and with no node on its data folder. */
final class ImportVerb implements Verb {

  /** Where there is no terminal, progress is a line at most this often. */
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(2);

  @Parameters(
      paramLabel = "FOLDER",
      description = "A backup, or a folder of snapshots. It may be in s3://.")
  String folder = "";

  @Mixin DatasetOptions dataset = new DatasetOptions();
  @Mixin FormatOptions output = new FormatOptions();

  private Deadline nextLine = Deadline.after(BETWEEN_LINES);

  @Override
  public ExitStatus run(Console console) {
    NodeSettings settings = dataset.settings(dataset.read(console), Lifetime.TEMPORARY);
    try (ProgressBar bar = new ProgressBar(console)) {
      Backup backup = Backup.in(dataset.folder(folder, console).toAbsolutePath().normalize());
      Map<String, Long> imported =
          OfflineImport.run(
              settings, backup, console.errIsTerminal() ? bar::show : step -> tell(step, console));
      bar.close();
      RowWriter rows = output.format.rows(List.of("table", "rows"), console.out());
      imported.forEach((table, count) -> rows.write(Arrays.asList(table, count)));
      rows.finish();
      console.out().flush();
      console.say("The rows were read back from Kafka, and equal their source. " + reach(backup));
      return ExitStatus.DONE;
    } catch (SnapshotException | JournalException e) {
      console.say(String.valueOf(e.getMessage()));
      return ExitStatus.FAILED;
    }
  }

  private void tell(Progress step, Console console) {
    if (!nextLine.remaining().isPositive()) {
      console.say(ProgressLine.of(step, Integer.MAX_VALUE));
      nextLine = Deadline.after(BETWEEN_LINES);
    }
  }

  private static String reach(Backup backup) {
    if (backup.token() != null) {
      return "It holds the old dataset's commands before %s.".formatted(backup.token());
    }
    List<StoredSnapshot> snapshots = backup.segments().stream().map(Backup.Part::store).toList();
    StreamToken least =
        snapshots.stream().map(StoredSnapshot::token).reduce(StreamToken::lowerBound).orElseThrow();
    return "It holds the old dataset's commands before %s. %s Send the later ones again."
        .formatted(
            least,
            snapshots.stream().allMatch(each -> each.token().equals(least))
                ? "The snapshots end there."
                : "The segments' snapshots end at different places, so a later one may be there in part.");
  }
}
