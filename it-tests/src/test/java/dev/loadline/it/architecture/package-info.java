/** The lines between modules, and the conventions of the code, checked on the built classes. */
@NullMarked
package dev.loadline.it.architecture;

import org.jspecify.annotations.NullMarked;
