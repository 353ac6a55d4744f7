package dev.loadline.store;

/** One column of a table. */
public record Column(String name, ColumnType type, boolean nullable) {}
