package dev.loadline.store.internal.block;

import dev.loadline.store.ColumnType;

/**
 * A {@link Chunk}'s bytes, and what a block's directory says of it.
 *
 * @param least the least first {@linkplain SortOrder#word word} of a value that is not null
 */
@SuppressWarnings("ArrayRecordComponent")
record PackedColumn(ColumnType type, byte[] chunk, boolean hasNulls, long least, long greatest) {}
