package dev.loadline.app.internal.protocol;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/**
 * What a caller shows to a node, and by what it knows one.
 *
 * @param trust a file of certificates, in place of the JDK's
 */
public record Credentials(Optional<BearerToken> token, Optional<Path> trust) {

  public static final Credentials NONE = new Credentials(Optional.empty(), Optional.empty());
  public static final String TOKEN_VARIABLE = "LOADLINE_TOKEN";
  public static final String TRUST_VARIABLE = "LOADLINE_TRUST";

  /** These, except for what the environment gives. */
  public Credentials overriddenBy(Map<String, String> environment) {
    return new Credentials(
        variable(environment, TOKEN_VARIABLE).map(Credentials::tokenOf).or(() -> token),
        variable(environment, TRUST_VARIABLE).map(Path::of).or(() -> trust));
  }

  private static BearerToken tokenOf(String text) {
    try {
      return BearerToken.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(TOKEN_VARIABLE + ": " + e.getMessage(), e);
    }
  }

  private static Optional<String> variable(Map<String, String> environment, String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }
}
