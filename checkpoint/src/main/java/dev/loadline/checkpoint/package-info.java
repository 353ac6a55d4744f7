/** Positions in a stream, and how components say that their work up to one is durable. */
@NullMarked
package dev.loadline.checkpoint;

import org.jspecify.annotations.NullMarked;
