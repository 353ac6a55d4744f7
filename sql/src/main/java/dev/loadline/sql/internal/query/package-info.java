/** A query from its text to the batches of its result, for the public API and for the node. */
@NullMarked
package dev.loadline.sql.internal.query;

import org.jspecify.annotations.NullMarked;
