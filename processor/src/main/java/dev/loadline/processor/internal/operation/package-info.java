/** Runs one command's plan in a transaction. It decides, and changes nothing. */
@NullMarked
package dev.loadline.processor.internal.operation;

import org.jspecify.annotations.NullMarked;
