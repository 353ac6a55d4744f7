/** Excel workbooks: one sheet of each, streamed row by row. */
@NullMarked
package dev.loadline.connectors.internal.xlsx;

import org.jspecify.annotations.NullMarked;
