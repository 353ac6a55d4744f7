/**
 * Watches and retention: what looks at folders and dates, and sends commands. Nothing here starts a
 * thread or reads a global clock, and all that must last is in the ledger.
 */
@NullMarked
package dev.loadline.connectors.internal.watch;

import org.jspecify.annotations.NullMarked;
