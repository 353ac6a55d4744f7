package dev.loadline.sql.internal.operator;

import dev.loadline.store.Column;
import dev.loadline.store.Condition;
import java.util.function.Function;

/**
 * What a reader knows of the rows that it wants. Rows that fail it may still come.
 *
 * @param column its place among the step's columns
 * @param condition given the stored column that this turns out to be
 */
public record ScanHint(int column, Function<Column, Condition> condition) {}
