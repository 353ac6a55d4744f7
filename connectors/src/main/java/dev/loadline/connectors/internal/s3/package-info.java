/** The storage port on S3. The SDK is loaded at the first request, and used nowhere else. */
@NullMarked
package dev.loadline.connectors.internal.s3;

import org.jspecify.annotations.NullMarked;
