/**
 * Reads Parquet files with Hardwood, a batch of rows at a time. Hardwood decodes the pages; what
 * the stored numbers and bytes mean is decided here.
 */
@NullMarked
package dev.loadline.connectors.internal.parquet;

import org.jspecify.annotations.NullMarked;
