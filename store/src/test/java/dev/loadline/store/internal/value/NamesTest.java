package dev.loadline.store.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NamesTest {
  @Test
  void foldingIgnoresCaseOuterSpacesAndHowAccentsAreComposed() {
    assertThat(Names.fold(" CITTA\u0300 ")).isEqualTo("città");
  }

  @Test
  void squeezingAlsoDropsSpacesOfAnyKindInvisibleMarksAndJoiners() {
    assertThat(Names.squeeze("As_Of-Da.te \t\r\n\u00a0\u2028\u200b\ufeff(É/😀)"))
        .isEqualTo("asofdate(é😀)");
  }

  @Test
  void quotedTextCannotSteerATerminal() {
    assertThat(Names.quote("a\r\n\t\u001b[2J\u009b😀"))
        .isEqualTo("\"a\\r\\n\\t\\u001b[2J\\u009b😀\"");
  }

  @Test
  void longTextIsCutBetweenCharacters() {
    assertThat(Names.shortened("x".repeat(200))).hasSize(200);
    assertThat(Names.shortened("x".repeat(199) + "😀")).isEqualTo("x".repeat(199) + "...");
  }

  @Test
  void aHintNamesTheNearestOrListsThemAll() {
    List<String> known = List.of("Notional", "National", "Pv");
    assertThat(Names.hint("natoinal", known)).isEqualTo(" Did you mean \"National\"?");
    assertThat(Names.hint("Book", known)).isEqualTo(" Known: Notional, National, Pv.");
    assertThat(Names.hint("", known)).isEqualTo(" Known: Notional, National, Pv.");
    assertThat(Names.hint("Book", List.of())).isEmpty();
  }

  @Test
  void aLongListIsCutShort() {
    assertThat(Names.list(IntStream.rangeClosed(1, 25).mapToObj(i -> "c" + i).toList()))
        .endsWith("c19, c20 and 5 more");
  }
}
