package dev.loadline.connectors.internal.s3;

import dev.loadline.checkpoint.internal.fault.Causes;
import dev.loadline.processor.internal.hash.Sha256;
import dev.loadline.processor.internal.storage.FileStamp;
import dev.loadline.processor.internal.storage.FileStatus;
import dev.loadline.processor.internal.storage.ObjectPath;
import dev.loadline.processor.internal.storage.RequestQueue;
import dev.loadline.processor.internal.storage.StorageException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;

/**
 * The SDK's calls. Each is tried six times within about three seconds, if it is throttled or cut.
 * No exception of the SDK's gets out, since a server's own words may repeat a credential.
 */
final class S3Requests {
  /** One object of a listing, or with no status a common prefix. */
  record Listed(String key, @Nullable FileStatus status, String tag) {}

  /** {@code next} is null on the last page. */
  record Page(List<Listed> keys, @Nullable String next) {}

  private static final int ATTEMPTS = 6;
  private static final int PART_BYTES = 8 << 20;
  private static final int MOST_PARTS = 10_000;

  private final S3Client client;

  S3Requests(S3Settings settings) throws StorageException {
    BackoffStrategy pauses =
        BackoffStrategy.exponentialDelayHalfJitter(Duration.ofMillis(100), Duration.ofSeconds(2));
    client =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(Duration.ofSeconds(5))
                    .socketTimeout(Duration.ofSeconds(30)))
            .endpointOverride(settings.endpoint())
            .region(regionOf(settings))
            .credentialsProvider(credentials())
            .forcePathStyle(
                Objects.requireNonNullElse(settings.pathStyle(), settings.endpoint() != null))
            // Many servers other than Amazon's refuse the checksums that are otherwise added.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
            .overrideConfiguration(
                all ->
                    all.retryStrategy(
                        AwsRetryStrategy.standardRetryStrategy().toBuilder()
                            .maxAttempts(ATTEMPTS)
                            .backoffStrategy(pauses)
                            .throttlingBackoffStrategy(pauses)
                            .circuitBreakerEnabled(false)
                            .build()))
            .build();
  }

  Page list(ObjectPath place, String prefix, boolean deep, int most, @Nullable String page)
      throws IOException {
    ListObjectsV2Response answer =
        call(
            place,
            () ->
                client.listObjectsV2(
                    list ->
                        list.bucket(place.bucket())
                            .prefix(prefix)
                            .delimiter(deep ? null : "/")
                            .maxKeys(most)
                            .encodingType(EncodingType.URL)
                            .continuationToken(page)));
    List<Listed> keys = new ArrayList<>();
    for (S3Object object : answer.contents()) {
      long time = TimeUnit.MILLISECONDS.toNanos(object.lastModified().toEpochMilli());
      FileStamp stamp = new FileStamp(object.size(), time, time, identityOf(object.eTag()));
      keys.add(new Listed(object.key(), new FileStatus(false, true, stamp), object.eTag()));
    }
    answer.commonPrefixes().forEach(folder -> keys.add(new Listed(folder.prefix(), null, "")));
    return new Page(keys, answer.nextContinuationToken());
  }

  /** Fills the start of the array. An answer of another version is a missing file. */
  void get(ObjectPath file, FileStamp version, long from, byte[] into, int length)
      throws IOException {
    String range = from + "-" + (from + length - 1);
    boolean same =
        call(
            file,
            () ->
                client.getObject(
                    get -> get.bucket(file.bucket()).key(file.key()).range("bytes=" + range),
                    (answer, body) -> {
                      if (identityOf(answer.eTag()) != version.inode()) {
                        body.abort();
                        return false;
                      }
                      if (!("bytes " + range + "/" + version.size()).equals(answer.contentRange())
                          && !(length == version.size() && answer.contentRange() == null)) {
                        throw new StorageException("the server does not send the asked range");
                      }
                      fill(body, into, length);
                      return true;
                    }));
    if (!same) {
      throw new NoSuchFileException(file.toString());
    }
  }

  byte[] getUpTo(ObjectPath file, int mostBytes) throws IOException {
    return call(
        file,
        () ->
            client.getObject(
                get -> get.bucket(file.bucket()).key(file.key()),
                (answer, body) -> {
                  byte[] all = new byte[(int) Math.min(answer.contentLength(), mostBytes)];
                  fill(body, all, all.length);
                  return all;
                }));
  }

  /** A large object goes in parts, so that one at a time is held and sent again. */
  void put(ObjectPath file, InputStream bytes, long size) throws IOException {
    String bucket = file.bucket();
    String key = file.key();
    if (size <= PART_BYTES) {
      RequestBody body = next(bytes, size);
      call(file, () -> client.putObject(put -> put.bucket(bucket).key(key), body));
      return;
    }
    String id =
        call(file, () -> client.createMultipartUpload(put -> put.bucket(bucket).key(key)))
            .uploadId();
    try {
      List<CompletedPart> parts = new ArrayList<>();
      long partBytes = Math.max(PART_BYTES, Math.ceilDiv(size, MOST_PARTS));
      for (long sent = 0; sent < size; sent += partBytes) {
        RequestBody body = next(bytes, Math.min(partBytes, size - sent));
        int number = parts.size() + 1;
        UploadPartRequest part =
            UploadPartRequest.builder()
                .bucket(bucket)
                .key(key)
                .uploadId(id)
                .partNumber(number)
                .build();
        String tag = call(file, () -> client.uploadPart(part, body)).eTag();
        parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
      }
      call(
          file,
          () ->
              client.completeMultipartUpload(
                  end ->
                      end.bucket(bucket)
                          .key(key)
                          .uploadId(id)
                          .multipartUpload(all -> all.parts(parts))));
    } catch (IOException failed) {
      try {
        call(
            file,
            () -> client.abortMultipartUpload(end -> end.bucket(bucket).key(key).uploadId(id)));
      } catch (IOException e) {
        failed.addSuppressed(e);
      }
      throw failed;
    }
  }

  void copy(ObjectPath from, String tag, ObjectPath to) throws IOException {
    call(
        from,
        () ->
            client.copyObject(
                copy ->
                    copy.sourceBucket(from.bucket())
                        .sourceKey(from.key())
                        .copySourceIfMatch(tag)
                        .destinationBucket(to.bucket())
                        .destinationKey(to.key())));
  }

  void delete(ObjectPath place, String key, @Nullable String tag) throws IOException {
    try {
      call(
          place,
          () -> client.deleteObject(one -> one.bucket(place.bucket()).key(key).ifMatch(tag)));
    } catch (NoSuchFileException goneOrReplaced) {
      // That version is not there, as was wanted.
    }
  }

  private static <T> T call(ObjectPath place, Supplier<T> request) throws IOException {
    Callable<T> translated =
        () -> {
          try {
            return request.get();
          } catch (S3Exception refusal) {
            throw refused(place, refusal);
          } catch (SdkException | UncheckedIOException e) {
            Throwable first = Causes.root(e);
            throw first instanceof StorageException own
                ? own
                : new StorageException(
                    first instanceof IOException
                        ? "S3 cannot be reached, or broke off (" + first + ")"
                        : "the request to S3 failed (" + first.getClass().getSimpleName() + ")");
          }
        };
    return RequestQueue.await(RequestThreads.start(translated));
  }

  private static IOException refused(ObjectPath place, S3Exception refusal) {
    String code = refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorCode();
    String known = code != null && code.matches("[A-Za-z0-9]{1,60}") ? code : "";
    if (known.equals("NoSuchKey") || refusal.statusCode() == 412 || refusal.statusCode() == 416) {
      return new NoSuchFileException(place.toString());
    }
    String advice =
        switch (known) {
          case "NoSuchBucket" -> ". There is no bucket " + place.bucket();
          case "AccessDenied" -> ". Check the rights that the credentials have in the bucket";
          case "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "InvalidToken" ->
              ". Check the credentials";
          case "PermanentRedirect", "AuthorizationHeaderMalformed" ->
              ". Set s3.region to the bucket's";
          case "InvalidObjectState" -> ". Restore the object from its storage class";
          default -> "";
        };
    return new StorageException(
        ("S3 answers " + refusal.statusCode() + " " + known).strip() + advice);
  }

  private static void fill(InputStream body, byte[] into, int length) {
    try {
      if (body.readNBytes(into, 0, length) < length) {
        throw new EOFException("the answer was cut short");
      }
    } catch (IOException e) {
      throw RetryableException.create("The answer was cut short.", e);
    }
  }

  private static RequestBody next(InputStream bytes, long length) throws IOException {
    byte[] part = new byte[Math.toIntExact(length)];
    if (bytes.readNBytes(part, 0, part.length) < length) {
      throw new StorageException("its source changed while it was copied");
    }
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(part), length, "application/octet-stream");
  }

  /** Ledgers keep it, so it never changes. Servers differ in whether they quote a tag. */
  private static long identityOf(@Nullable String tag) {
    byte[] bare = String.valueOf(tag).replace("\"", "").getBytes(StandardCharsets.UTF_8);
    return ByteBuffer.wrap(Sha256.digest().digest(bare)).getLong();
  }

  private static Region regionOf(S3Settings settings) throws StorageException {
    try {
      return settings.region() != null
          ? Region.of(settings.region())
          : new DefaultAwsRegionProviderChain().getRegion();
    } catch (SdkClientException none) {
      throw new StorageException("S3's region is unknown. Set s3.region, or AWS_REGION");
    }
  }

  private static AwsCredentialsProvider credentials() {
    AwsCredentialsProvider chain = DefaultCredentialsProvider.builder().build();
    return () -> {
      try {
        return chain.resolveCredentials();
      } catch (SdkClientException none) {
        throw SdkException.create(
            "No credentials.",
            new StorageException(
                "there are no credentials for S3. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give the machine a role"));
      }
    };
  }
}
