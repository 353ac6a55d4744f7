package dev.loadline.app.internal.node;

import dev.loadline.connectors.internal.kafka.KafkaDataset;
import dev.loadline.processor.internal.loader.Loader;
import dev.loadline.processor.internal.loader.LoaderPorts;
import io.micrometer.core.instrument.MeterRegistry;

/** What a node lends to each {@link Service}. */
public record Workings(
    NodeSettings settings,
    KafkaDataset kafka,
    LoaderPorts ports,
    Loader loader,
    Owners owners,
    MeterRegistry meters) {}
