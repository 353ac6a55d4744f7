/** Reads text cells as typed values, strictly, and without an object for each common cell. */
@NullMarked
package dev.loadline.processor.internal.text;

import org.jspecify.annotations.NullMarked;
