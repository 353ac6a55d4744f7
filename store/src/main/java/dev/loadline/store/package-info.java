/** Tables, their rows, and the queries that read them. */
@NullMarked
package dev.loadline.store;

import org.jspecify.annotations.NullMarked;
