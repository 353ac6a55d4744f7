package dev.loadline.connectors.internal.csv;

import java.util.List;

/**
 * How one file is laid out.
 *
 * @param firstLine where the header is or, without one, the first row
 * @param spareCells how many more cells a row has than the header, through trailing delimiters; it
 *     is negative if the header has them
 * @param columns the names, for a file without a header
 * @param notes what was assumed
 */
record CsvLayout(
    CsvSyntax syntax, long firstLine, int spareCells, List<String> columns, List<String> notes) {}
