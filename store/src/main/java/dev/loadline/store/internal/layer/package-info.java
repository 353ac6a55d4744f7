/**
 * Sorted rows: in compressed blocks or in memory, and stacked so that a newer layer hides an older
 * one. Cursors hold no native or file handle, so they need no closing.
 */
@NullMarked
package dev.loadline.store.internal.layer;

import org.jspecify.annotations.NullMarked;
