package dev.loadline.app.internal.protocol;

import dev.loadline.processor.command.Scope;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Terms such as {@code Book=EQ} and {@code AsOfDate<2026-01-05}. Values given for one key make a
 * list, and bounds a range. They stay text, exactly as typed.
 */
public final class ScopeSyntax {

  private static final Pattern TERM =
      Pattern.compile("([^<>=]*?)(!=|<>|<=|>=|<|>|=)(.*)", Pattern.DOTALL);

  private record Term(String key, String operator, String value) {}

  private ScopeSyntax() {}

  public static Scope parse(List<String> terms) {
    Map<String, List<Term>> byKey = new LinkedHashMap<>();
    for (String text : terms) {
      Term term = term(text);
      byKey.computeIfAbsent(term.key(), key -> new ArrayList<>()).add(term);
    }
    Map<String, Scope.Selection> selections = new LinkedHashMap<>();
    byKey.forEach((key, own) -> selections.put(key, selection(key, own)));
    return new Scope(selections);
  }

  private static Term term(String text) {
    Matcher matcher = TERM.matcher(text);
    if (!matcher.matches()
        || matcher.group(1).isBlank()
        || List.of("!=", "<>").contains(matcher.group(2))) {
      throw new IllegalArgumentException(
          Names.quote(text)
              + " is not a condition. Write K=V, or a bound with <, <=, > or >=,"
              + " which a shell needs in quotes.");
    }
    boolean spaced = matcher.group(1).endsWith(" ");
    String value = spaced ? matcher.group(3).stripLeading() : matcher.group(3);
    return new Term(matcher.group(1).strip(), matcher.group(2), value);
  }

  private static Scope.Selection selection(String key, List<Term> terms) {
    if (terms.stream().allMatch(term -> term.operator().equals("="))) {
      return new Scope.AnyOf(terms.stream().<Object>map(Term::value).toList());
    }
    Map<String, String> bounds = new HashMap<>();
    for (Term term : terms) {
      if (term.operator().equals("=")) {
        throw new IllegalArgumentException(
            Names.quote(key) + " has both a value and a bound. Give it values, or a range.");
      }
      if (bounds.put(term.operator(), term.value()) != null) {
        throw new IllegalArgumentException(
            Names.quote(key) + " has the bound " + term.operator() + " twice. Give it once.");
      }
    }
    return new Scope.Range(bounds.get(">"), bounds.get(">="), bounds.get("<"), bounds.get("<="));
  }
}
