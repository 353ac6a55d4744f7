package dev.loadline.app.internal.client;

import org.jspecify.annotations.Nullable;

/**
 * What a dataset takes on disk, in bytes. Kafka's figures are null if it does not give them.
 *
 * @param stores those of the node that answers
 * @param earliestPoint the furthest that undo reaches; null if a snapshot that it needs is missing
 */
public record DiskReport(
    long stores,
    @Nullable Long journal,
    @Nullable Long commands,
    long snapshots,
    @Nullable String earliestPoint) {

  public static DiskReport of(NodeClient node) {
    return node.ask(
        "/v1/disk",
        answer ->
            new DiskReport(
                answer.number("storeBytes"),
                answer.find("journalBytes").map(Long::valueOf).orElse(null),
                answer.find("commandBytes").map(Long::valueOf).orElse(null),
                answer.number("snapshotBytes"),
                answer.find("earliestPoint").orElse(null)));
  }
}
