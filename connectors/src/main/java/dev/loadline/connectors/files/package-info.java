/** Topics that read files. Start from {@link dev.loadline.connectors.files.CsvSource#at}. */
@NullMarked
package dev.loadline.connectors.files;

import org.jspecify.annotations.NullMarked;
