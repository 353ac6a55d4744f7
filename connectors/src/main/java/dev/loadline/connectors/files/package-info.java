/**
 * Topics that read files. Start from {@link dev.loadline.connectors.files.CsvSource#at}, {@link
 * dev.loadline.connectors.files.JsonSource#at} or {@link
 * dev.loadline.connectors.files.ParquetSource#at}.
 */
@NullMarked
package dev.loadline.connectors.files;

import org.jspecify.annotations.NullMarked;
