/** Reads the bytes of one CSV file as records. */
@NullMarked
package dev.loadline.connectors.internal.csv;

import org.jspecify.annotations.NullMarked;
