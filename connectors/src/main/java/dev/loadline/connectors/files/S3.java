package dev.loadline.connectors.files;

import dev.loadline.connectors.internal.s3.S3Settings;
import dev.loadline.connectors.internal.s3.S3Storage;
import dev.loadline.processor.internal.storage.ObjectPath;
import dev.loadline.processor.internal.storage.Storage;
import dev.loadline.store.internal.value.Names;
import java.net.URI;
import java.nio.file.Path;

/**
 * An S3 service, which gives paths for sources, archives and snapshots. Credentials, and whatever
 * is not set here, come as the AWS SDK finds them. Nothing connects before a path is used.
 *
 * <pre>{@code
 * S3 s3 = S3.DEFAULT.region("eu-west-1");
 * CsvSource.at(s3.folder("s3://bucket"), "trades/{AsOfDate}/*.csv");
 * Snapshots.in(s3.folder("s3://bucket/snapshots"));
 * }</pre>
 */
public final class S3 {
  public static final S3 DEFAULT = new S3(new S3Settings(null, null, null));

  private final S3Settings settings;
  private final Storage storage;

  private S3(S3Settings settings) {
    this.settings = settings;
    storage = new S3Storage(settings);
  }

  /** A server other than Amazon's, such as {@code http://minio:9000}. */
  public S3 endpoint(String url) {
    if (!url.matches("https?://([A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+])(:[0-9]{1,5})?(/[\\w./-]*)?")) {
      throw new IllegalArgumentException(
          "The endpoint must be a URL like http://minio:9000, with no user or password in it.");
    }
    return new S3(new S3Settings(URI.create(url), settings.region(), settings.pathStyle()));
  }

  public S3 region(String name) {
    if (!name.matches("[\\w-]+")) {
      throw new IllegalArgumentException(
          "The region must be a name like eu-west-1, but is " + Names.quote(name) + ".");
    }
    return new S3(new S3Settings(settings.endpoint(), name, settings.pathStyle()));
  }

  /** Whether the bucket goes in a request's path, as it does with an endpoint, or in its host. */
  public S3 pathStyle(boolean inPath) {
    return new S3(new S3Settings(settings.endpoint(), settings.region(), inPath));
  }

  /** The path of {@code s3://bucket/folder}. It is for Loadline's use: {@code Files} refuses it. */
  public Path folder(String url) {
    if (!ObjectPath.isUrl(url)) {
      throw new IllegalArgumentException(Names.quote(url) + " does not start with s3://.");
    }
    return ObjectPath.parse(storage, url).normalize();
  }
}
