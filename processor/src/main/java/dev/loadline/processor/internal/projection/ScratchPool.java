package dev.loadline.processor.internal.projection;

import dev.loadline.store.internal.StoreException;
import dev.loadline.store.internal.layer.MemoryBudget;
import dev.loadline.store.internal.layer.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Scratches that share one budget and one folder. Thread-safe. */
public final class ScratchPool implements Supplier<Scratch> {
  private final Path folder;
  private final MemoryBudget memory;
  private final AtomicLong files = new AtomicLong();

  /** Removes what a killed process left in the folder. */
  public ScratchPool(Path folder, long memoryBytes) {
    this.folder = folder;
    this.memory = new MemoryBudget(memoryBytes);
    try (Stream<Path> leftovers = Files.walk(Files.createDirectories(folder))) {
      for (Path leftover : leftovers.skip(1).toList().reversed()) {
        Files.delete(leftover);
      }
    } catch (IOException e) {
      throw new StoreException("Could not clear " + folder + ": " + e + ".", e);
    }
  }

  @Override
  public Scratch get() {
    return new Scratch(folder.resolve(Long.toString(files.incrementAndGet())), memory, memory);
  }
}
