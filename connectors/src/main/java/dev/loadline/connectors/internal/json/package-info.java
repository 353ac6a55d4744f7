/**
 * Reads JSON Lines and JSON arrays in two passes: the first learns the file's layout and fields,
 * and the second delivers its records. Neither holds more than one record.
 */
@NullMarked
package dev.loadline.connectors.internal.json;

import org.jspecify.annotations.NullMarked;
