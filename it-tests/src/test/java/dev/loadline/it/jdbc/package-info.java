/** Topics that read a real PostgreSQL, from a dataset file, on the test kit's loader. */
@NullMarked
package dev.loadline.it.jdbc;

import org.jspecify.annotations.NullMarked;
