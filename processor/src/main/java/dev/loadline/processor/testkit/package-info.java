/** Runs a dataset's operations and triggers in a test, with no broker. See {@link TestLoader}. */
@NullMarked
package dev.loadline.processor.testkit;

import org.jspecify.annotations.NullMarked;
