/** Which segments a command, or a partition, belongs to. */
@NullMarked
package dev.loadline.processor.internal.routing;

import org.jspecify.annotations.NullMarked;
