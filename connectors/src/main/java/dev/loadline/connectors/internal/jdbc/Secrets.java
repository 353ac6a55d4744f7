package dev.loadline.connectors.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadline.store.internal.value.Names;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A connection's URL and credentials, and what a driver says with those taken out. */
final class Secrets {

  private static final int LONGEST_TEXT = 2000;
  private static final int MOST_CAUSES = 4;
  private static final String SECRET_NAME = "(?:pass|pwd|secret|token|credential|key)";
  private static final Pattern SECRET_PROPERTY = Pattern.compile("(?i)" + SECRET_NAME);

  /** In each, group 1 is the secret. A value ends at {@code &} or {@code ;}, as its driver says. */
  private static final List<Pattern> IN_URL =
      Stream.of(
              SECRET_NAME + "\\w*=([^&]+)",
              SECRET_NAME + "\\w*=([^;]+)",
              SECRET_NAME + "\\w*=([^,)]+)",
              SECRET_NAME + "\\w*=\\{(.+?)}(?:;|$)",
              "//[^/:@]*:(.+)@",
              ":[^/:@]+/\"?(.+?)\"?@")
          .map(regex -> Pattern.compile(regex, Pattern.CASE_INSENSITIVE))
          .toList();

  private final Pattern hidden;

  Secrets(String url, Map<String, String> properties) {
    List<String> secrets = new ArrayList<>(List.of(url));
    IN_URL.stream()
        .flatMap(form -> form.matcher(url).results())
        .forEach(found -> secrets.addAll(List.of(found.group(1), decoded(found.group(1)))));
    properties.forEach(
        (name, value) -> {
          if (SECRET_PROPERTY.matcher(name).find()) {
            secrets.add(value);
          }
        });
    hidden =
        Pattern.compile(
            secrets.stream()
                .filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|")));
  }

  /** The failure and its causes on one line, with no full stop. */
  String describe(Throwable failure) {
    StringBuilder text = new StringBuilder();
    Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MOST_CAUSES)
        .map(this::words)
        .forEach(
            words -> {
              if (text.indexOf(words) < 0) {
                text.append(text.isEmpty() ? "" : "; ").append(words);
              }
            });
    text.setLength(Math.min(text.length(), LONGEST_TEXT));
    if (failure instanceof SQLException sql && sql.getSQLState() != null) {
      text.append(" (SQL state ").append(sql.getSQLState()).append(')');
    }
    return Names.printable(text.toString());
  }

  private String words(Throwable failure) {
    String message = failure.getMessage();
    String words =
        failure instanceof SQLException && message != null ? message : failure.toString();
    return hidden
        .matcher(words)
        .replaceAll("***")
        .strip()
        .replaceAll("\\s+", " ")
        .replaceFirst("\\.$", "");
  }

  private static String decoded(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException notEncoded) {
      return text;
    }
  }
}
