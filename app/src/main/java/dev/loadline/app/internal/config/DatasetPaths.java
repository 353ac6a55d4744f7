package dev.loadline.app.internal.config;

import dev.loadline.connectors.files.S3;
import dev.loadline.connectors.internal.files.PathPattern;
import dev.loadline.processor.internal.storage.ObjectPath;
import java.nio.file.Path;

/**
 * Where a dataset file's paths lead.
 *
 * @param local the file's own folder
 */
record DatasetPaths(Path local, S3 s3) {
  static S3 readS3(Setting setting) {
    Section section = setting.section("endpoint", "region", "pathStyle");
    S3 at = section.optional("endpoint", url -> url.as(S3.DEFAULT::endpoint)).orElse(S3.DEFAULT);
    S3 in = section.optional("region", name -> name.as(at::region)).orElse(at);
    return section.optional("pathStyle", style -> in.pathStyle(style.flag())).orElse(in);
  }

  /** The folder that a source's paths start at: the bucket, if its {@code path} is in S3. */
  Path baseOf(Setting source) {
    return source
        .find("path")
        .filter(Setting::isText)
        .filter(path -> ObjectPath.isUrl(path.text()))
        .map(path -> path.as(s3::folder).resolve("/"))
        .orElse(local);
  }

  Path folder(Setting path) {
    return ObjectPath.isUrl(path.text())
        ? path.as(s3::folder)
        : localFolder(path, "a folder, or s3://bucket/folder");
  }

  Path localFolder(Setting path) {
    return localFolder(path, "a local folder");
  }

  private Path localFolder(Setting path, String expected) {
    if (path.text().isBlank()) {
      throw path.wrongText("a folder");
    }
    if (PathPattern.hasScheme(path.text())) {
      throw path.wrongText(expected);
    }
    return local.resolve(path.text()).normalize();
  }
}
