package dev.loadline.app.internal.config;

import dev.loadline.connectors.jdbc.JdbcReplica;
import dev.loadline.processor.projection.Projection;

/** Reads a projection's {@code jdbc}. It connects to nothing. */
final class ReplicaReader {
  private ReplicaReader() {}

  static Projection read(Setting jdbc) {
    Section section =
        jdbc.section("url", "user", "password", "properties", "schema", "times", "timeouts");
    JdbcReplica replica = section.required("url").as(JdbcReplica::at);
    section.ifPresent(
        "properties", all -> all.entries().forEach(one -> replica.property(one.key(), one.text())));
    section.ifPresent("user", user -> replica.user(user.text()));
    section.ifPresent("password", password -> replica.password(password.text()));
    section.ifPresent("schema", schema -> schema.as(replica::schema));
    if (section.optional("times", t -> t.oneOf("typed", "text").equals("text")).orElse(false)) {
      replica.timesAsText();
    }
    section.ifPresent("timeouts", timeouts -> timeouts(timeouts, replica));
    try {
      return replica.build();
    } catch (IllegalArgumentException e) {
      throw jdbc.mistake(String.valueOf(e.getMessage()));
    }
  }

  private static void timeouts(Setting setting, JdbcReplica replica) {
    Section section = setting.section("connect", "socket");
    section.ifPresent("connect", limit -> replica.connectTimeout(limit.duration()));
    section.ifPresent("socket", limit -> replica.socketTimeout(limit.duration()));
  }
}
