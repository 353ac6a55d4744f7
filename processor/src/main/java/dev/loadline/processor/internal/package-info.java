/** The processor's workings. Nothing here or below is public API. */
@NullMarked
package dev.loadline.processor.internal;

import org.jspecify.annotations.NullMarked;
