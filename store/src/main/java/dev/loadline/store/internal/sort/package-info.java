/** Sorts a load's rows by partition and key, in bounded memory. */
@NullMarked
package dev.loadline.store.internal.sort;

import org.jspecify.annotations.NullMarked;
