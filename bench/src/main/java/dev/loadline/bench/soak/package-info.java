/** Real nodes and a real broker under a steady load and a seeded run of faults. */
@NullMarked
package dev.loadline.bench.soak;

import org.jspecify.annotations.NullMarked;
