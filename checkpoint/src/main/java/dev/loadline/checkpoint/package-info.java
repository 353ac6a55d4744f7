/** How components ask for a checkpoint, and say that their work up to a token is durable. */
@NullMarked
package dev.loadline.checkpoint;

import org.jspecify.annotations.NullMarked;
