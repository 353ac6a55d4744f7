/** Spreads one piece of bulk work over borrowed threads. */
@NullMarked
package dev.loadline.store.internal.crew;

import org.jspecify.annotations.NullMarked;
