/**
 * A projection that copies the published tables into PostgreSQL. Each operation is one transaction
 * there, which also moves its segment's position.
 */
@NullMarked
package dev.loadline.connectors.internal.replica;

import org.jspecify.annotations.NullMarked;
