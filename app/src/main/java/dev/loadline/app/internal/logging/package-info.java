/** The program's log, which goes to standard error. */
@NullMarked
package dev.loadline.app.internal.logging;

import org.jspecify.annotations.NullMarked;
