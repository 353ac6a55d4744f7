package dev.loadline.bench.job;

import static dev.loadline.bench.job.Rounds.millis;
import static dev.loadline.bench.report.Bound.atMost;

import dev.loadline.bench.contender.LoadlineNode;
import dev.loadline.bench.contender.Minio;
import dev.loadline.bench.data.DayFile;
import dev.loadline.bench.report.Result;
import dev.loadline.processor.command.Command;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads a day from S3, beside downloading its file and loading that. */
final class S3Job {

  private static final String DIRECT = "From S3";
  private static final String VIA_DISK = "Downloading, and loading from disk";

  private S3Job() {}

  static List<Result> run(JobRunner lab) throws Exception {
    if (!Minio.isInstalled()) {
      lab.note("Skipped: there is no minio on the PATH. It is conda-forge's package minio-server.");
      return List.of();
    }
    DayFile file = lab.day(0, lab.rows());
    Minio server = lab.own(new Minio(lab.newFolder()));
    String key = file.day() + "/trades.csv";
    server.upload(file.path(), key);
    Path downloaded = lab.newFolder().resolve("trades.csv");
    List<String> topics =
        List.of(
            "bucket: {csv: {path: \"s3://%s/{AsOfDate}/trades.csv\"}, table: Trades}"
                .formatted(Minio.BUCKET),
            "disk: {csv: {path: \"%s\"}, table: Trades}".formatted(downloaded));
    LoadlineNode node =
        lab.node(
            JobRunner.LOADLINE,
            lab.dataset().with(List.of(server.setting()), topics),
            server.javaOptions());
    Result result = new Result("Load " + Titles.rows(file.rows()) + " of CSV from S3", "ms");
    lab.rounds()
        .run(
            round -> {
              for (String way : round.turns(List.of(DIRECT, VIA_DISK))) {
                node.prepare(file);
                Files.deleteIfExists(downloaded);
                round.add(
                    result,
                    way,
                    millis(
                        () -> {
                          if (way.equals(VIA_DISK)) {
                            server.download(key, downloaded);
                          }
                          node.run(
                              List.of(
                                  Command.load(way.equals(DIRECT) ? "bucket" : "disk")
                                      .scope("AsOfDate", file.day())
                                      .build()));
                        }));
                if (round.number() == 0) {
                  ExpectedAnswers.requireDay(node, file);
                }
              }
            });
    result.cost(DIRECT, VIA_DISK).must(atMost(1.5));
    return List.of(result);
  }
}
