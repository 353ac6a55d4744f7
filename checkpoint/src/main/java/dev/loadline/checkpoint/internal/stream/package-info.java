/** Positions and tokens in a partitioned stream, such as the command stream. */
@NullMarked
package dev.loadline.checkpoint.internal.stream;

import org.jspecify.annotations.NullMarked;
