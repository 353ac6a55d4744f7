package dev.loadline.app.internal.config;

import dev.loadline.app.internal.protocol.AccessRole;
import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.app.internal.protocol.Credentials;
import dev.loadline.app.internal.protocol.HttpSettings;
import dev.loadline.app.internal.protocol.NodeUrl;
import java.net.URI;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** Reads {@code http}. No token and no password reaches a message. */
final class HttpReader {

  static final int HIGHEST_PORT = 65_535;
  private static final String HOST = "[A-Za-z0-9][A-Za-z0-9.-]*|[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*";

  private final Path folder;

  HttpReader(Path folder) {
    this.folder = folder;
  }

  HttpSettings read(Setting http) {
    Section keys = http.section("host", "port", "advertisedUrl", "tokens", "allowAnonymous", "tls");
    Optional<Section> tls = keys.optional("tls", s -> s.section("keyStore", "password", "trust"));
    HttpSettings settings =
        new HttpSettings(
            keys.optional("host", HttpReader::host).orElse(HttpSettings.DEFAULT.host()),
            keys.optional("port", port -> (int) port.whole(0, HIGHEST_PORT))
                .orElse(HttpSettings.DEFAULT.port()),
            keys.optional("advertisedUrl", url -> advertisedUrl(url, keyStoreIn(tls))),
            keys.optional("tokens", HttpReader::tokens).orElse(Map.of()),
            keys.optional("allowAnonymous", Setting::flag).orElse(false),
            tls.filter(files -> files.has("keyStore") || !files.has("trust")).map(this::keyFile),
            tls.flatMap(files -> files.optional("trust", this::path)),
            OptionalInt.empty());
    boolean anonymous = settings.allowAnonymous();
    if (anonymous && keys.has("tokens")) {
      http.report(
          "http has both tokens and allowAnonymous. Keep one. To open just the embedded broker, say broker: {allowAnonymous: true}.");
    }
    if (!anonymous && !keys.has("tokens") && !HttpSettings.isLoopback(settings.host())) {
      http.report(
          "Other machines can reach the host %s, so http needs tokens. To let anybody read and change the data, say allowAnonymous: true."
              .formatted(settings.host()));
    }
    return settings;
  }

  static int postgresPort(Setting postgres) {
    return postgres
        .section("port")
        .optional("port", port -> (int) port.whole(0, HIGHEST_PORT))
        .orElse(HttpSettings.USUAL_POSTGRES_PORT);
  }

  /** What the command line can use. A caller may lack the variables of the stronger tokens. */
  Credentials credentials(Setting http) {
    Function<String, Optional<BearerToken>> token =
        role ->
            http.find("tokens")
                .flatMap(tokens -> tokens.find(role))
                .flatMap(setting -> ifKnown(setting, known -> tokensOf(known).getFirst()));
    return new Credentials(
        token.apply("write").or(() -> token.apply("read")),
        http.find("tls").flatMap(tls -> tls.find("trust")).flatMap(s -> ifKnown(s, this::path)));
  }

  private static <T> Optional<T> ifKnown(Setting setting, Function<Setting, T> reader) {
    try {
      return Optional.of(reader.apply(setting));
    } catch (Mistake unset) {
      return Optional.empty();
    }
  }

  private static String host(Setting host) {
    String text = host.text().replaceFirst("^\\[(.*)]$", "$1");
    if (!text.matches(HOST)) {
      throw host.wrongText("a name or an address with no port, such as 127.0.0.1 or 0.0.0.0");
    }
    return text;
  }

  private static boolean keyStoreIn(Optional<Section> tls) {
    return tls.filter(files -> files.has("keyStore")).isPresent();
  }

  private static URI advertisedUrl(Setting setting, boolean servesTls) {
    URI url = setting.as(NodeUrl::parse);
    if (servesTls && !url.getScheme().equals("https")) {
      throw setting.wrongText("an https address, since the node serves TLS");
    }
    return url;
  }

  private static Map<AccessRole, List<BearerToken>> tokens(Setting tokens) {
    Map<AccessRole, List<BearerToken>> byRole = new EnumMap<>(AccessRole.class);
    List<String> roles = List.of("read", "write", "node");
    // An unknown key is not quoted, since it may be a token that lost its colon.
    if (tokens.entries().isEmpty()
        || !tokens.entries().stream().map(Setting::key).allMatch(roles::contains)) {
      throw tokens.mistake("tokens takes one or more of the keys read, write and node.");
    }
    for (Setting entry : tokens.entries()) {
      AccessRole role = AccessRole.valueOf(entry.key().toUpperCase(Locale.ROOT));
      entry.read(HttpReader::tokensOf).ifPresent(list -> byRole.put(role, list));
    }
    if (tokens.find("write").isEmpty() && tokens.find("node").isEmpty()) {
      throw tokens.mistake("tokens needs write or node, which nodes show to each other.");
    }
    if (grantsTwoRoles(byRole)) {
      throw tokens.mistake("One token stands for two roles. Give each role tokens of its own.");
    }
    return Map.copyOf(byRole);
  }

  private static boolean grantsTwoRoles(Map<AccessRole, List<BearerToken>> byRole) {
    List<String> all =
        byRole.values().stream()
            .flatMap(tokens -> tokens.stream().map(BearerToken::authorization).distinct())
            .toList();
    return all.stream().distinct().count() < all.size();
  }

  private static List<BearerToken> tokensOf(Setting role) {
    if (role.items().isEmpty()) {
      throw role.mistake(role.key() + " needs a token. Give one, or leave out the key.");
    }
    return role.items().stream().map(token -> token.as(BearerToken::parse)).toList();
  }

  private HttpSettings.KeyFile keyFile(Section tls) {
    return new HttpSettings.KeyFile(
        path(tls.required("keyStore")), tls.optional("password", Setting::text).orElse(""));
  }

  private Path path(Setting file) {
    return file.as(text -> folder.resolve(text).normalize());
  }
}
