/**
 * The dataset as PostgreSQL's clients look it up: the types, tables and functions of {@code
 * pg_catalog} and {@code information_schema}. It knows nothing of Calcite.
 */
@NullMarked
package dev.loadline.sql.internal.catalog;

import org.jspecify.annotations.NullMarked;
