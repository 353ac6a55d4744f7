/** Writes a result's batches as a file: CSV, JSON Lines, Parquet or a workbook. */
@NullMarked
package dev.loadline.app.internal.export;

import org.jspecify.annotations.NullMarked;
