package dev.loadline.connectors.internal.kafka;

import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * Notices when a consumer gets new metadata, of which Kafka tells only its deserializers. A
 * consumer fetches by topic id, so it can slip onto a recreated Kafka topic only after that.
 */
final class MetadataListener extends ByteArrayDeserializer implements ClusterResourceListener {

  private boolean updated;

  /** Runs inside {@code poll}, on the polling thread. */
  @Override
  public void onUpdate(ClusterResource cluster) {
    updated = true;
  }

  /** Whether there was an update since the last call. */
  boolean takeUpdate() {
    boolean was = updated;
    updated = false;
    return was;
  }
}
