/** Transactions: typed writes on an overlay, and the changes that they add up to. */
@NullMarked
package dev.loadline.store.internal.transaction;

import org.jspecify.annotations.NullMarked;
