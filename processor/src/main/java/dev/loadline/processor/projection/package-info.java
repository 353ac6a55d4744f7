/**
 * What a projection is made of: the change feed's events, its token, and the {@link
 * dev.loadline.processor.projection.Projection} that declares their handlers.
 */
@NullMarked
package dev.loadline.processor.projection;

import org.jspecify.annotations.NullMarked;
