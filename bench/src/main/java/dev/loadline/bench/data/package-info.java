/** Generated trades, and what a system must hold once it has loaded them. */
@NullMarked
package dev.loadline.bench.data;

import org.jspecify.annotations.NullMarked;
