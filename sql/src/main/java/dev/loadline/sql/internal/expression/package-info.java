/**
 * SQL expressions on one row, as a dataset's calculators, filters, unload conditions and row
 * triggers. This package decides what their names mean, and what their failures do.
 */
@NullMarked
package dev.loadline.sql.internal.expression;

import org.jspecify.annotations.NullMarked;
