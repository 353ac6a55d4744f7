package dev.loadline.processor.internal.feed;

import dev.loadline.processor.internal.loader.Loader;
import dev.loadline.processor.internal.port.Journal;
import dev.loadline.processor.internal.port.TokenStore;
import dev.loadline.store.internal.layer.Scratch;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * The world around a node's projections.
 *
 * @param loader says which segments are this node's, and shows their rows
 * @param scratches have a budget of their own, so that no projection takes a load's memory
 */
public record FeedPorts(
    Loader loader,
    Journal journal,
    TokenStore tokens,
    Supplier<Scratch> scratches,
    InstantSource clock) {}
