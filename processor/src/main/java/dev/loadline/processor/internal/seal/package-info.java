/** Seals: which values have been signed off, and which rows that freezes. */
@NullMarked
package dev.loadline.processor.internal.seal;

import org.jspecify.annotations.NullMarked;
