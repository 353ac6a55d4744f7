package dev.loadline.processor.internal.ingest.split;

import dev.loadline.processor.source.LookAhead;

/** A look-ahead that also works after its records have ended, and fails if they have changed. */
@FunctionalInterface
public interface Rereadable extends LookAhead {}
