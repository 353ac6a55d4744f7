/** How soon a watch loads a new file, and what it costs while nothing comes. */
@NullMarked
package dev.loadline.bench.watch;

import org.jspecify.annotations.NullMarked;
