/**
 * Reading a segment wherever it is: the questions that a snapshot answers, and their bytes on the
 * way to another node and back. How the bytes travel is the caller's affair.
 */
@NullMarked
package dev.loadline.processor.internal.read;

import org.jspecify.annotations.NullMarked;
