/** Holds the README and the manual to what they say. */
@NullMarked
package dev.loadline.it.manual;

import org.jspecify.annotations.NullMarked;
