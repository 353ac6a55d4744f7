/**
 * Loadline's promises, held against a real broker and real kills: atomic, exactly once, rebuilt
 * from the journal, and never silent.
 */
@NullMarked
package dev.loadline.it.promises;

import org.jspecify.annotations.NullMarked;
