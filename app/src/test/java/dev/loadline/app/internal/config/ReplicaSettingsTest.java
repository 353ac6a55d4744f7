package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicaSettingsTest extends InFolder {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          url: 'jdbc:mysql://me:s3@db/x'      | A replica writes only to PostgreSQL. Write url like jdbc:postgresql://host:5432/database.
          url: 'jdbc:postgresql://me:s3@db/x' | PostgreSQL's driver cannot read url. Write it like jdbc:postgresql://host:5432/database, and give user and password apart.
          user: me                            | jdbc needs the key "url".
          PG, schema: ' x'                    | schema needs a name without control characters or outer spaces.
          PG, shema: x                        | Unknown key "shema". Did you mean "schema"?
          PG, timeouts: {socket: 0s}          | The socket time-out must be from 1ms to 24d.
          """)
  void namesAWrongSetting(String settings, String message) {
    String jdbc = settings.replace("PG", "url: 'jdbc:postgresql://db/x'");
    String published = START.replace("key: Day,", "key: Day, changes: true,");

    assertThat(problems(published + "projections:\n  copy: {jdbc: {" + jdbc + "}}\n"))
        .containsExactly("6: " + message);
  }
}
