/**
 * Runs a plan's expressions on the Java types of the store's columns. Nothing here rounds,
 * overflows or cuts without being asked to, or reads a default zone or locale.
 */
@NullMarked
package dev.loadline.sql.internal.scalar;

import org.jspecify.annotations.NullMarked;
