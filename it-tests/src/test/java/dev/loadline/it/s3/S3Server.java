package dev.loadline.it.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.loadline.connectors.files.S3;
import dev.loadline.processor.internal.storage.DurableFiles;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** MinIO on loopback, with a client of the tests' own to fill and inspect it. */
final class S3Server implements AutoCloseable {
  static final String USER = "loadline-test-user";
  static final String SECRET = "loadline-test-secret";
  static final String REGION = "us-east-1";

  private static S3Server shared;

  final int port;
  private final S3Client client;
  private Path data;
  private Process process;

  private S3Server(int port) {
    this.port = port;
    // These come first where the SDK looks for credentials.
    System.setProperty("aws.accessKeyId", USER);
    System.setProperty("aws.secretAccessKey", SECRET);
    System.setProperty("aws.disableEc2Metadata", "true");
    client =
        S3Client.builder()
            .endpointOverride(URI.create(endpoint(port)))
            .region(Region.of(REGION))
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(USER, SECRET)))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .forcePathStyle(true)
            .build();
  }

  /** The one of all tests that leave it running. */
  static synchronized S3Server shared() throws IOException {
    if (shared == null) {
      shared = own();
    }
    return shared;
  }

  /** One that a test may kill. Where none is installed, it skips the test. */
  static S3Server own() throws IOException {
    if (Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .noneMatch(bin -> Files.isExecutable(Path.of(bin, "minio")))) {
      String reason = "There is no minio on the PATH. It is conda-forge's package minio-server.";
      if (System.getenv("LOADLINE_REQUIRE_S3") != null) {
        throw new IllegalStateException(reason);
      }
      System.err.println("Skipping a test. " + reason);
      Assumptions.abort(reason);
    }
    S3Server server;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server = new S3Server(free.getLocalPort());
    }
    server.data = Files.createTempDirectory("loadline-s3");
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    server.start();
    return server;
  }

  static String endpoint(int port) {
    return "http://127.0.0.1:" + port;
  }

  /** Loadline's way to the server at a port. */
  static S3 at(int port) {
    return S3.DEFAULT.endpoint(endpoint(port)).region(REGION);
  }

  void start() throws IOException {
    ProcessBuilder minio =
        new ProcessBuilder(
            "minio",
            "server",
            "--address",
            "127.0.0.1:" + port,
            "--certs-dir",
            data + "/certs",
            data + "/buckets");
    minio
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER",
                USER,
                "MINIO_ROOT_PASSWORD",
                SECRET,
                "MINIO_BROWSER",
                "off",
                "MINIO_UPDATE",
                "off"));
    process = minio.redirectErrorStream(true).redirectOutput(data.resolve("log").toFile()).start();
    awaitReady();
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  Bucket newBucket() {
    String name = "b" + UUID.randomUUID();
    client.createBucket(create -> create.bucket(name));
    return new Bucket(client, name);
  }

  @Override
  public void close() {
    kill();
    try {
      DurableFiles.delete(data);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitReady() {
    URI health = URI.create(endpoint(port) + "/minio/health/cluster");
    await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(
            () -> ((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == 200);
  }

  record Bucket(S3Client client, String name) {
    String url(String key) {
      return "s3://" + name + "/" + key;
    }

    void put(String key, String text) {
      put(key, text.getBytes(UTF_8));
    }

    void put(String key, byte[] bytes) {
      client.putObject(put -> put.bucket(name).key(key), RequestBody.fromBytes(bytes));
    }

    byte[] get(String key) {
      return client.getObjectAsBytes(get -> get.bucket(name).key(key)).asByteArray();
    }

    void delete(String key) {
      client.deleteObject(delete -> delete.bucket(name).key(key));
    }

    /** Those that contain the text. */
    List<String> keys(String part) {
      return client.listObjectsV2Paginator(list -> list.bucket(name)).contents().stream()
          .map(S3Object::key)
          .filter(key -> key.contains(part))
          .toList();
    }
  }
}
