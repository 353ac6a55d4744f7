/**
 * Copies a running dataset at one place in its command stream, and fills an empty one from such a
 * copy or from snapshots. An import writes the journal, from which the stores follow as always.
 */
@NullMarked
package dev.loadline.processor.internal.history.backup;

import org.jspecify.annotations.NullMarked;
