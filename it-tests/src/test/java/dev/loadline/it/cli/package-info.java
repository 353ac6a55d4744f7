/** The verbs and the HTTP API, through the launcher and real processes. */
@NullMarked
package dev.loadline.it.cli;

import org.jspecify.annotations.NullMarked;
