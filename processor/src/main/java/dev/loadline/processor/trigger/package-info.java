/** Logic that runs inside an operation and writes derived rows. */
@NullMarked
package dev.loadline.processor.trigger;

import org.jspecify.annotations.NullMarked;
