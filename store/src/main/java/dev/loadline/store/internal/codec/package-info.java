/** Rows as bytes: cells that sort as their values do, and where each column's cell stands. */
@NullMarked
package dev.loadline.store.internal.codec;

import org.jspecify.annotations.NullMarked;
