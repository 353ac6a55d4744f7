/** What the command line prints: rows and outcomes, as a table, CSV or JSON. */
@NullMarked
package dev.loadline.app.internal.output;

import org.jspecify.annotations.NullMarked;
