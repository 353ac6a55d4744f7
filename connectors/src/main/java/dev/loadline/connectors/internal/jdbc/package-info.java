/**
 * Streams a query's rows into a topic. A driver's words reach a message only through {@link
 * dev.loadline.connectors.internal.jdbc.Secrets}, and its exceptions never leave this package.
 */
@NullMarked
package dev.loadline.connectors.internal.jdbc;

import org.jspecify.annotations.NullMarked;
