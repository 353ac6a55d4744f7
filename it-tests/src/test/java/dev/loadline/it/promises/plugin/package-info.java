/** Triggers that reach the program only through a jar in its plugins folder. */
@NullMarked
package dev.loadline.it.promises.plugin;

import org.jspecify.annotations.NullMarked;
