/** Topics that read a database. Start from {@link dev.loadline.connectors.jdbc.JdbcSource#of}. */
@NullMarked
package dev.loadline.connectors.jdbc;

import org.jspecify.annotations.NullMarked;
