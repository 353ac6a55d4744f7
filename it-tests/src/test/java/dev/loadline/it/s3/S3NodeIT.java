package dev.loadline.it.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loadline.connectors.files.S3;
import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.NodeProcess;
import dev.loadline.it.fixture.Program;
import dev.loadline.processor.internal.history.snapshot.Backup;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built program, with nothing but its data folder on disk. */
class S3NodeIT {

  @TempDir Path folder;

  @Test
  void aWatchAnArchiveSnapshotsAndABackupLiveInABucketAndNoLogHasACredential() throws IOException {
    S3Server.Bucket bucket = S3Server.shared().newBucket();
    Program program =
        Program.in(folder)
            .with("AWS_ACCESS_KEY_ID", S3Server.USER)
            .with("AWS_SECRET_ACCESS_KEY", S3Server.SECRET)
            .with("AWS_EC2_METADATA_DISABLED", "true");
    program.write(
        "loadline.yaml",
        """
      name: shop
      s3: {endpoint: "%s", region: us-east-1, pathStyle: true}
      snapshots: {folder: "%s"}
      tables:
        Sales: {columns: {Day: date, Item: string, Qty: int}, key: [Day, Item], partitionBy: Day}
      topics:
        sales: {csv: {path: "%s"}, table: Sales}
      watches:
        landing: {topics: [sales], waitAfterLastChange: 0s, archive: "%s"}
      """
            .formatted(
                S3Server.endpoint(S3Server.shared().port),
                bucket.url("snapshots"),
                bucket.url("in/{Day}/*.csv"),
                bucket.url("done")));
    bucket.put("in/2026-01-05/a b.csv", "Item,Qty\ntea,1\n");

    try (NodeProcess node = program.with("LOADLINE_LOG", "trace").startNode()) {
      awaitArchived(bucket);
      bucket.put("in/2026-01-05/a b.csv", "Item,Qty\ntea,2\n");
      bucket.put("in/2026-01-05/c.csv", "Item,Qty\njam,3\n");
      awaitArchived(bucket);
      assertThat(node.rows("Sales", "Item", "Qty")).containsExactly("jam 3", "tea 2");
      assertThat(bucket.keys(".csv"))
          .containsExactly(
              "done/in/2026-01-05/a b.csv",
              "done/in/2026-01-05/a b.csv.~1~",
              "done/in/2026-01-05/c.csv");

      assertThat(node.post("/v1/snapshots", "").body()).contains(bucket.url("snapshots/shop-"));
      Call.Result backup = program.run("backup", bucket.url("backups/monday"));
      assertThat(backup.status()).as(backup.err()).isZero();
      assertThat(node.process().err()).doesNotContain(S3Server.USER, S3Server.SECRET, "AWS4-HMAC");
    }

    S3 s3 = S3Server.at(S3Server.shared().port);
    assertThat(Backup.in(s3.folder(bucket.url("snapshots"))).bytes()).isPositive();
    Call.Result imported =
        program.run("import", bucket.url("backups/monday"), "--data-dir", "new", "--format", "csv");
    assertThat(imported.lines()).as(imported.err()).containsExactly("table,rows", "Sales,2");
  }

  private static void awaitArchived(S3Server.Bucket bucket) {
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> bucket.keys("in/").stream().allMatch(key -> key.startsWith("done/")));
  }
}
