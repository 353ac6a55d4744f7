/**
 * Proposes a dataset file for sample files. They are read by the sources and parsers that a load
 * uses, every row of them, in bounded memory. Start from {@link
 * dev.loadline.app.internal.infer.Proposal#of}.
 */
@NullMarked
package dev.loadline.app.internal.infer;

import org.jspecify.annotations.NullMarked;
