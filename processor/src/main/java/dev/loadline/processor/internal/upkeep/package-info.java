/** When the owner of a segment takes snapshots, and what it may delete once it has. */
@NullMarked
package dev.loadline.processor.internal.upkeep;

import org.jspecify.annotations.NullMarked;
