package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.SnapshotList;
import dev.loadline.app.internal.output.Format;
import dev.loadline.app.internal.output.RowWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code snapshot}: takes one of each segment, or lists those that are kept. */
final class SnapshotVerb implements Verb {

  @Option(names = "--list", description = "Lists the kept snapshots, and takes none.")
  boolean list;

  @Mixin CallOptions call = new CallOptions();

  @Override
  public ExitStatus run(Console console) {
    try (Connection connection = call.connect(console)) {
      SnapshotList answer =
          list ? SnapshotList.kept(connection.client()) : SnapshotList.take(connection.client());
      if (!answer.snapshots().isEmpty() || call.format != Format.TABLE) {
        print(answer.snapshots(), console);
      } else if (list) {
        console.say("There are no snapshots. Take one with: loadline snapshot");
      }
      answer.faults().forEach(console::say);
      return answer.faults().isEmpty() ? ExitStatus.DONE : ExitStatus.FAILED;
    }
  }

  private void print(List<SnapshotList.Snapshot> snapshots, Console console) {
    List<String> columns =
        list
            ? List.of("segment", "token", "taken", "bytes", "folder")
            : List.of("segment", "token", "taken", "bytes", "writtenBytes", "folder");
    RowWriter rows = call.format.rows(columns, console.out());
    for (SnapshotList.Snapshot snapshot : snapshots) {
      List<@Nullable Object> row =
          new ArrayList<>(
              List.of(snapshot.segment(), snapshot.token(), snapshot.taken(), snapshot.bytes()));
      if (!list) {
        row.add(snapshot.writtenBytes());
      }
      row.add(snapshot.folder());
      rows.write(row);
    }
    rows.finish();
    console.out().flush();
  }
}
