package dev.loadline.connectors.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://db/risk?user=me&password=s3%2Bx&ssl=true | s3+x
          jdbc:postgresql://db/risk?sslpassword=s3;x%                | s3;x%
          jdbc:mysql://me:s3@x@db/risk                               | s3@x
          jdbc:mysql://(host=db,password=s3x)/risk                   | s3x
          jdbc:sqlserver://db;PWD=s3&x;encrypt=true                  | s3&x
          jdbc:sqlserver://db;password={s3;x};encrypt=true           | s3;x
          jdbc:oracle:thin:me/s3x@//db:1521/risk                     | s3x
          jdbc:other://db?accessToken=s3x                            | s3x
          """)
  void hidesAUrlAndTheCredentialsInIt(String url, String secret) {
    SQLException failure = new SQLException("No way to " + url + " with " + secret + " today.");

    assertThat(new Secrets(url, Map.of()).describe(failure))
        .isEqualTo("No way to *** with *** today");
  }

  @Test
  void hidesSecretPropertiesInCausesToo() {
    Secrets secrets =
        new Secrets(
            "jdbc:x:", Map.of("user", "me", "password", "a  b.", "apiKey", "k1", "pwd", ""));
    SQLException failure =
        new SQLException("me:\n  k1\u001b", "28000", new IOException("sent a  b."));

    assertThat(secrets.describe(failure))
        .isEqualTo("me: ***\\u001b; java.io.IOException: sent *** (SQL state 28000)");
  }
}
