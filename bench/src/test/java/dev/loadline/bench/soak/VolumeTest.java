package dev.loadline.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeTest {

  @Test
  void aFolderOnASharedDiskIsRefusedAndLeftAsItIs(@TempDir Path folder) {
    assertThatThrownBy(() -> Volume.in(folder))
        .hasMessage(folder + " is not where a file system of its own is mounted.");
    assertThat(folder).isEmptyDirectory();
  }
}
