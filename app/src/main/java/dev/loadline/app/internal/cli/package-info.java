/** The verbs of the command line, and how they reach a node. */
@NullMarked
package dev.loadline.app.internal.cli;

import org.jspecify.annotations.NullMarked;
