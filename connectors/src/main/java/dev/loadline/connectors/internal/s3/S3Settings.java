package dev.loadline.connectors.internal.s3;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** What is null is left to the SDK. */
public record S3Settings(
    @Nullable URI endpoint, @Nullable String region, @Nullable Boolean pathStyle) {}
