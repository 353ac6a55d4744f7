/**
 * The loader's side of watches: which commands a watch stands for, and the ledger that commits with
 * their rows. Looking at folders, and deciding when to send, is the connectors' side.
 */
@NullMarked
package dev.loadline.processor.internal.watch;

import org.jspecify.annotations.NullMarked;
