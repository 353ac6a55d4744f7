/**
 * Runs Calcite's plans on the store. Each step is pulled for batches, in parts that all cores
 * share, and in an order that depends on the tables' rows alone. Whatever a step holds is counted,
 * and every loop can be stopped.
 */
@NullMarked
package dev.loadline.sql.internal.operator;

import org.jspecify.annotations.NullMarked;
