/** How SQL is read and run. Not part of the public API. */
@NullMarked
package dev.loadline.sql.internal;

import org.jspecify.annotations.NullMarked;
