/** The systems that are measured: Loadline as users run it, and its peers, each tuned. */
@NullMarked
package dev.loadline.bench.contender;

import org.jspecify.annotations.NullMarked;
