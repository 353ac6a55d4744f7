/**
 * PostgreSQL's wire protocol, version 3.0, for reading. A thread serves each connection: {@code
 * Handshake} lets it in, {@code PostgresSession} reads its messages, and {@code StatementRunner}
 * runs its statements through the node's query service.
 */
@NullMarked
package dev.loadline.app.internal.postgres;

import org.jspecify.annotations.NullMarked;
