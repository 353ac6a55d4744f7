package dev.loadline.store.internal.sort;

import dev.loadline.store.internal.batch.BatchList;
import java.util.BitSet;

/**
 * Rows in key order. Those with one key keep the order in which they came.
 *
 * @param repeats the places in {@code addresses} whose row has the key of the one before
 */
@SuppressWarnings("ArrayRecordComponent")
public record SortedRows(BatchList rows, int[] addresses, BitSet repeats) {}
