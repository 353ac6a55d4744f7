package dev.loadline.it.production;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadline.it.fixture.Call;
import dev.loadline.it.fixture.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked elsewhere and read-only. */
class ArchiveIT {

  @TempDir static Path folder;

  private static Program program;

  @BeforeAll
  static void unpack() {
    program =
        Program.in(folder)
            .with("LOADLINE_NODE_CACHE", "never")
            .with("BUILT", Path.of("../deploy/target").toAbsolutePath().toString());
    Call.Result unpacking =
        program.shell(
            """
            set -e
            mkdir 'an install' home
            tar -xzf "$BUILT"/loadline-*.tar.gz -C 'an install' --strip-components=1
            ln -s "$PWD/an install/bin/loadline" loadline
            chmod 755 . && chmod 777 home
            """);
    assertThat(unpacking.status()).as(unpacking.err()).isZero();
  }

  @Test
  void runsTheDemoAsAUserWhoIsNotRoot() {
    Call.Result demo =
        program.shell(
            """
            as=()
            [ "$(id -u)" != 0 ] || as=(setpriv --reuid=65534 --regid=65534 --clear-groups)
            cd home && "${as[@]}" env -u XDG_CACHE_HOME HOME="$PWD" ../loadline demo
            """);

    assertThat(demo.status()).as(demo.err()).isZero();
    assertThat(demo.out()).contains("DataAvailability");
    assertThat(demo.err()).isEmpty();
    assertThat(folder.resolve("home/.cache/loadline"))
        .isDirectoryContaining(file -> file.toFile().length() > 0);
  }

  @Test
  void completesVerbsAndOptions() {
    Call.Result completed =
        program.shell(
            """
            . 'an install/completion/loadline.bash'
            complete_line() {
              COMP_LINE=$1 COMP_WORDS=($1) COMP_CWORD=$2
              _complete_loadline 2>/dev/null
              printf '%s\\n' "${COMPREPLY[@]}"
            }
            complete_line 'loadline unl' 1
            complete_line 'loadline query --wh' 2
            """);

    assertThat(completed.lines()).map(String::strip).containsExactly("unload", "--where");
  }
}
