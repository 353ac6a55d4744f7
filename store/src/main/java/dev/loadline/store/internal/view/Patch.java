package dev.loadline.store.internal.view;

import dev.loadline.store.internal.codec.Entry;
import dev.loadline.store.internal.layer.Layer;
import dev.loadline.store.internal.layer.Layers;
import dev.loadline.store.internal.layer.Memtable;
import dev.loadline.store.internal.layer.Run;
import dev.loadline.store.internal.layer.Scratch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an overlay has done to one partition. */
public final class Patch {

  private final boolean dropsBase;
  private final List<Layer> sealed = new ArrayList<>();
  private @Nullable Memtable open;
  private long writes;
  private boolean hasDeletions;

  Patch(boolean dropsBase) {
    this.dropsBase = dropsBase;
  }

  /** Whether the rows under the overlay are gone. */
  public boolean dropsBase() {
    return dropsBase;
  }

  /** How many entries were written, counting a key once for each write. */
  public long writes() {
    return writes;
  }

  public boolean hasDeletions() {
    return hasDeletions;
  }

  /** The entries that were written. */
  public Layers layers() {
    List<Layer> layers = new ArrayList<>(sealed);
    if (open != null) {
      layers.add(open.freeze());
    }
    return new Layers(layers);
  }

  void put(Entry entry) {
    if (open == null) {
      open = new Memtable();
    }
    open.put(entry);
    writes++;
    hasDeletions |= entry.deleted();
  }

  void add(Run run) {
    if (open != null) {
      sealed.add(open.freeze());
      open = null;
    }
    sealed.add(run);
    writes += run.entries();
    hasDeletions |= run.deletions() > 0;
  }

  /** Packs the entries that are held as objects. */
  void pack(int schemaVersion, Scratch scratch) {
    if (open != null) {
      sealed.add(open.freeze());
      open = null;
    }
    sealed.replaceAll(
        layer ->
            layer instanceof Run
                ? layer
                : Run.of(layer.from(Layers.START), schemaVersion, scratch));
  }
}
