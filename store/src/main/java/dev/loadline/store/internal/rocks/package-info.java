/**
 * The store on RocksDB. Each partition points to a generation: sorted blocks of its bulk rows, and
 * row deltas over them. No native handle leaves this package.
 */
@NullMarked
package dev.loadline.store.internal.rocks;

import org.jspecify.annotations.NullMarked;
