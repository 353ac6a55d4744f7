/**
 * One segment's part in a joint command. The coordinator reads the sources, once, and sends each
 * segment its rows. Every segment then runs the same operation on its own store.
 */
@NullMarked
package dev.loadline.processor.internal.operation.joint;

import org.jspecify.annotations.NullMarked;
