/** A dataset as the loader reads it, and the checks that its parts fit together. */
@NullMarked
package dev.loadline.processor.internal.definition;

import org.jspecify.annotations.NullMarked;
