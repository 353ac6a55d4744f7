package dev.loadline.bench.contender;

import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** An S3 server of the benchmark's own, on a free loopback port, with one bucket. */
public final class Minio implements AutoCloseable {

  public static final String BUCKET = "bench";
  private static final String REGION = "us-east-1";

  private final String secret = UUID.randomUUID().toString();
  private final URI endpoint = URI.create("http://127.0.0.1:" + Programs.freePort());
  private final Process server;
  private final S3Client client;

  public Minio(Path folder) throws Exception {
    ProcessBuilder minio =
        new ProcessBuilder(
                "minio",
                "server",
                "--address",
                endpoint.getAuthority(),
                "--certs-dir",
                "certs",
                "buckets")
            .directory(folder.toFile());
    minio
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                BUCKET,
                "MINIO_ROOT_PASSWORD",
                secret,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    Path log = folder.resolve("server.log");
    server = minio.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    client =
        S3Client.builder()
            .endpointOverride(endpoint)
            .region(Region.of(REGION))
            .forcePathStyle(true)
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(BUCKET, secret)))
            .build();
    try {
      Programs.awaitReady(server, log, () -> Files.readString(log).contains("API:"));
      client.createBucket(create -> create.bucket(BUCKET));
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  public static boolean isInstalled() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(bin -> Files.isExecutable(Path.of(bin, "minio")));
  }

  /** The dataset file's line. */
  public String setting() {
    return "s3: {endpoint: \"%s\", region: %s}".formatted(endpoint, REGION);
  }

  /** They give a node the credentials. */
  public String javaOptions() {
    return "-Daws.accessKeyId=%s -Daws.secretAccessKey=%s".formatted(BUCKET, secret);
  }

  public void upload(Path file, String key) {
    client.putObject(put -> put.bucket(BUCKET).key(key), file);
  }

  public void download(String key, Path file) {
    client.getObject(get -> get.bucket(BUCKET).key(key), file);
  }

  @Override
  public void close() {
    client.close();
    server.destroyForcibly().onExit().join();
  }
}
