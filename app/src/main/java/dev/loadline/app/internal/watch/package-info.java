/** The threads and metrics of a node's watches and retention rules. */
@NullMarked
package dev.loadline.app.internal.watch;

import org.jspecify.annotations.NullMarked;
