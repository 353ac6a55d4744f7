package dev.loadline.processor.internal.port;

/** What makes a stream's offsets meaningful: its cluster, and its own id there. */
public record StreamIdentity(String clusterId, String streamId) {

  @Override
  public String toString() {
    return clusterId + "/" + streamId;
  }
}
