/** Which failed commands still need a person, read off the history. */
@NullMarked
package dev.loadline.processor.internal.history.failure;

import org.jspecify.annotations.NullMarked;
