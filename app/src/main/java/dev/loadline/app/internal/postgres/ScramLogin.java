package dev.loadline.app.internal.postgres;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import dev.loadline.app.internal.protocol.BearerToken;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.sql.internal.plan.StatementException;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's side of SCRAM-SHA-256 (RFC 5802), with any of the node's tokens as the password.
 * Thread-safe.
 */
final class ScramLogin {

  private static final ScramMechanism SHA_256 = ScramMechanism.SCRAM_SHA_256;
  private static final int ITERATIONS = 4096;
  private static final int RANDOM_BYTES = 18;

  private static final int OFFER = 10;
  private static final int CHALLENGE = 11;
  private static final int SIGNATURE = 12;

  private static final Pattern FIRST =
      Pattern.compile("(?<header>[ny],,)(?<bare>n=[^,]*,r=(?<nonce>[!-+\\--~]+)(,.*)?)");
  private static final Pattern LAST =
      Pattern.compile(
          "(?<signed>c=(?<header>[^,]+),r=(?<nonce>[^,]+)(,.*)?),p=(?<proof>[A-Za-z0-9+/]{43}=)");

  private final SecureRandom random = new SecureRandom();
  private final byte[] salt = ScramFunctions.salt(RANDOM_BYTES, random);
  private final List<BearerToken> tokens;
  private final Map<BearerToken, byte[]> salted = new ConcurrentHashMap<>();

  ScramLogin(List<BearerToken> tokens) {
    this.tokens = tokens;
  }

  /** Throws a {@link StatementException} unless the client proves that it has a token. */
  void run(ClientConnection client) {
    FrontendMessage choice = ask(client, OFFER, SHA_256.getName() + "\0\0");
    boolean isOffered = choice.text().equals(SHA_256.getName());
    Matcher first =
        FIRST.matcher(
            FrontendMessage.utf8(Objects.requireNonNullElse(choice.value(), new byte[0])));
    if (!isOffered || !first.matches()) {
      throw malformed();
    }
    String nonce = first.group("nonce") + ScramFunctions.nonce(RANDOM_BYTES, random);
    String challenge = "r=%s,s=%s,i=%s".formatted(nonce, base64(salt), ITERATIONS);
    Matcher last = LAST.matcher(FrontendMessage.utf8(ask(client, CHALLENGE, challenge).rest()));
    if (!last.matches()
        || !last.group("nonce").equals(nonce)
        || !last.group("header")
            .equals(base64(first.group("header").getBytes(StandardCharsets.UTF_8)))) {
      throw malformed();
    }
    String exchange = String.join(",", first.group("bare"), challenge, last.group("signed"));
    byte[] proof = Base64.getDecoder().decode(last.group("proof"));
    // All are tried, so that the time does not tell which one matched.
    List<byte[]> proven =
        tokens.stream()
            .map(this::saltedPassword)
            .filter(
                password ->
                    ScramFunctions.verifyClientProof(
                        SHA_256,
                        proof,
                        ScramFunctions.storedKey(
                            SHA_256, ScramFunctions.clientKey(SHA_256, password)),
                        exchange))
            .toList();
    if (proven.isEmpty()) {
      throw Failures.of(
          SqlState.INVALID_PASSWORD,
          "The password is no token that this node knows. Beside the dataset file, this prints one: loadline token");
    }
    client.out.authentication(
        SIGNATURE,
        "v="
            + base64(
                ScramFunctions.serverSignature(
                    SHA_256, ScramFunctions.serverKey(SHA_256, proven.getFirst()), exchange)));
  }

  private byte[] saltedPassword(BearerToken token) {
    return salted.computeIfAbsent(
        token,
        key ->
            ScramFunctions.saltedPassword(
                SHA_256,
                StringPreparation.NO_PREPARATION,
                key.reveal().toCharArray(),
                salt,
                ITERATIONS));
  }

  private static FrontendMessage ask(ClientConnection client, int step, String data) {
    client.out.authentication(step, data);
    client.flush();
    return client
        .read(Handshake.MOST_BYTES, Duration.ZERO)
        .filter(answer -> answer.type == 'p')
        .orElseThrow(ScramLogin::malformed);
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private static StatementException malformed() {
    return Failures.of(
        SqlState.PROTOCOL_VIOLATION,
        "The client must sign in by SCRAM-SHA-256, without channel binding.");
  }
}
