/** A node's SQL queries, whichever protocol brings them: their turns, limits, plans and metrics. */
@NullMarked
package dev.loadline.app.internal.query;

import org.jspecify.annotations.NullMarked;
