package dev.loadline.it.oracle;

/**
 * One statement for both engines. What stands between ⟨ and ⟩ is for Loadline alone, and what
 * stands between ⟦ and ⟧ for PostgreSQL alone.
 */
record TwoDialects(String text) {

  String loadline() {
    return without('⟦', '⟧');
  }

  String postgres() {
    return without('⟨', '⟩');
  }

  private String without(char opening, char closing) {
    StringBuilder kept = new StringBuilder();
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each == opening) {
        depth++;
      } else if (each == closing) {
        depth--;
      } else if (depth == 0 && "⟨⟩⟦⟧".indexOf(each) < 0) {
        kept.append(each);
      }
    }
    return kept.toString();
  }
}
