/** Runs the same job on Loadline and its peers in turn, and checks that they agree. */
@NullMarked
package dev.loadline.bench;

import org.jspecify.annotations.NullMarked;
