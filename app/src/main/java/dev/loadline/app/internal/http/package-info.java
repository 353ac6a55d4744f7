/** A node's HTTP API, on loopback. */
@NullMarked
package dev.loadline.app.internal.http;

import org.jspecify.annotations.NullMarked;
