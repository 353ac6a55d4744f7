/**
 * Reads of earlier states: a table as of a point, differences, and a row's versions. Any node
 * serves them, from the journal, the snapshots, and the index in a copy of the segment.
 */
@NullMarked
package dev.loadline.processor.internal.past;

import org.jspecify.annotations.NullMarked;
