package dev.loadline.app.internal.config;

import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills {@code ${VAR}} and {@code ${VAR:default}} from the environment. */
final class Variables {

  /** Group 1 is the name, and group 2 the default, which may hold pairs of braces. */
  static final Pattern REFERENCE =
      Pattern.compile("\\$\\{([A-Za-z_][A-Za-z0-9_]*+)(?::((?:[^{}\\n]++|\\{[^{}\\n]*+})*+))?}");

  private static final String OPENING = "${";
  private static final String ESCAPED_OPENING = "$${";
  private static final Pattern TOKEN =
      Pattern.compile("\\$\\$\\{|" + REFERENCE.pattern() + "|\\$\\{");

  private final Map<String, String> environment;

  Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The text with its variables filled. What they hold is not searched for more. */
  String fill(String text) {
    return TOKEN.matcher(text).replaceAll(token -> Matcher.quoteReplacement(valueOf(token)));
  }

  private String valueOf(MatchResult token) {
    String name = token.group(1);
    if (name == null) {
      if (token.group().equals(ESCAPED_OPENING)) {
        return OPENING;
      }
      throw new IllegalArgumentException(
          "A variable is written ${NAME} or ${NAME:default}. For a plain \"${\", write \"$${\".");
    }
    String value = environment.get(name);
    if (value != null) {
      return value;
    }
    if (token.group(2) == null) {
      throw new IllegalArgumentException(
          "The environment variable %s is not set. Set it, or give a default: ${%s:value}."
              .formatted(name, name));
    }
    return fill(token.group(2));
  }
}
