/** The jobs: what is timed, how each answer is checked, and the targets. */
@NullMarked
package dev.loadline.bench.job;

import org.jspecify.annotations.NullMarked;
