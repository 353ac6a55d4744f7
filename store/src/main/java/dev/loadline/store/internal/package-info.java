/** The store's workings. Nothing here or below is public API. */
@NullMarked
package dev.loadline.store.internal;

import org.jspecify.annotations.NullMarked;
