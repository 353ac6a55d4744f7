package dev.loadline.app.internal.cli;

import dev.loadline.app.internal.client.NodeClient;

/** A verb's way to a node, for the length of the call. */
interface Connection extends AutoCloseable {

  /** For calls that need the segments to work. */
  NodeClient client();

  /** For asking how the segments are. */
  default NodeClient statusClient() {
    return client();
  }

  @Override
  void close();

  /** A node that was there before the call, and stays. */
  record ToRunningNode(NodeClient client) implements Connection {

    @Override
    public void close() {}
  }
}
