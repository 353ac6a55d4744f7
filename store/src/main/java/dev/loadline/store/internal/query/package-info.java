/** Runs queries on a view: picks partitions and key ranges, filters, groups. */
@NullMarked
package dev.loadline.store.internal.query;

import org.jspecify.annotations.NullMarked;
