/**
 * What a processor needs to keep the promises of {@code Checkpointing}: a trigger for each claim,
 * and a way for the components of a segment to agree on one position.
 */
@NullMarked
package dev.loadline.checkpoint.internal;

import org.jspecify.annotations.NullMarked;
