/** Runs triggers on a guarded transaction, and holds the built-in ones. */
@NullMarked
package dev.loadline.processor.internal.trigger;

import org.jspecify.annotations.NullMarked;
