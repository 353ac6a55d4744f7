/**
 * Rewrites a statement's plan for the sizes of its tables: subqueries become joins, and joins get
 * their order. The result has the same rows, and raises no error that the plan as written would
 * not.
 */
@NullMarked
package dev.loadline.sql.internal.optimizer;

import org.jspecify.annotations.NullMarked;
