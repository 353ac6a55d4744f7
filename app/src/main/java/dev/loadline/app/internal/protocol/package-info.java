/** What a node's HTTP API and its clients agree on: limits, syntax, and the node's address. */
@NullMarked
package dev.loadline.app.internal.protocol;

import org.jspecify.annotations.NullMarked;
