/**
 * The votes of a two-phase commit. All segments read one log, so each comes to the same decision
 * from it, and nobody has to stay alive to announce one.
 */
@NullMarked
package dev.loadline.processor.internal.vote;

import org.jspecify.annotations.NullMarked;
