/** Measured figures, their targets, and how both are printed. */
@NullMarked
package dev.loadline.bench.report;

import org.jspecify.annotations.NullMarked;
