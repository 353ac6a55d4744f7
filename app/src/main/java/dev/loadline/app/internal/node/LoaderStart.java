package dev.loadline.app.internal.node;

import dev.loadline.app.internal.node.runtime.NodeSettings;
import dev.loadline.processor.internal.cluster.version.RollbackPolicy;
import dev.loadline.processor.internal.dataset.Definition;
import dev.loadline.processor.internal.history.snapshot.LostJournalCheck;
import dev.loadline.processor.internal.segment.Loader;
import dev.loadline.processor.internal.segment.LoaderPorts;
import dev.loadline.store.internal.rocks.StoreLimits;
import java.nio.file.Path;

/** Opens a node's loader, unless that would lose the dataset's rows or its newest triggers. */
final class LoaderStart {

  private static final String IMPORT =
      " If it is lost, go on from the snapshots with: loadline import FOLDER.";

  private LoaderStart() {}

  static Loader open(NodeSettings settings, LoaderPorts ports, Path dataDir) {
    boolean embedded = settings.broker() instanceof NodeSettings.Embedded;
    LostJournalCheck.refuse(
        Definition.of(settings.dataset()),
        ports.journal(),
        embedded
            ? "The journal was in the data folder: mount that, restore it from a backup in place of %s, or name it with --data-dir.%s"
                .formatted(dataDir, IMPORT)
            : "The journal was in Kafka: connect to the original cluster, or restore its Kafka topics from a backup."
                + IMPORT);
    RollbackPolicy unasked = embedded ? RollbackPolicy.AFTER_AN_EDIT : RollbackPolicy.NEVER;
    return Loader.open(
        settings.dataset(),
        ports,
        dataDir,
        settings.skip(),
        StoreLimits.forHeap(Runtime.getRuntime().maxMemory()),
        settings.options().goBack() ? RollbackPolicy.ALWAYS : unasked);
  }
}
