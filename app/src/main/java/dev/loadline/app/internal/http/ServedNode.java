package dev.loadline.app.internal.http;

import dev.loadline.app.internal.node.Lifetime;
import dev.loadline.app.internal.node.Node;
import dev.loadline.app.internal.node.NodeSettings;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.NodeFile;
import java.nio.file.Path;
import java.util.UUID;

/** A node with its HTTP API. A lasting one tells clients its address through the data folder. */
public final class ServedNode implements AutoCloseable {

  private final Node node;
  private final HttpApi api;
  private final NodeFile address;
  private boolean closed;

  private ServedNode(Node node, HttpApi api, NodeFile address) {
    this.node = node;
    this.api = api;
    this.address = address;
  }

  /** Returns once the API answers, which it does while the segments still recover. */
  public static ServedNode start(NodeSettings settings, Path datasetFile, HttpSettings http) {
    String checksum = NodeFile.checksumOf(datasetFile);
    Listener listener = new Listener(http);
    Node node = Node.start(settings);
    String id = UUID.randomUUID().toString();
    HttpApi api;
    try {
      NodeFile.delete(settings.dataDir());
      node.reads().peers().identifyBy(http.credentials());
      api = new HttpApi(node, id, listener);
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
    node.advertise(api.advertisedUrl());
    var address = new NodeFile(api.url(), id, settings.dataset().name(), datasetFile, checksum);
    ServedNode served = new ServedNode(node, api, address);
    try {
      if (settings.lifetime() == Lifetime.LASTING) {
        address.write(settings.dataDir());
      }
      return served;
    } catch (RuntimeException e) {
      served.close();
      throw e;
    }
  }

  public Node node() {
    return node;
  }

  public NodeFile address() {
    return address;
  }

  /** The API outlasts the segments, so that their last outcomes reach those who wait. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (node;
        api) {
      NodeFile.delete(node.settings().dataDir());
      node.drain();
    }
  }
}
