package dev.loadline.app.internal.config;

import dev.loadline.connectors.jdbc.JdbcSource;
import dev.loadline.processor.source.Source;

/** Reads a topic's {@code jdbc}. It finds the driver, and connects to nothing. */
final class JdbcReader {

  private JdbcReader() {}

  static Source read(Setting jdbc, Section topic, Plugins plugins) {
    topic.ifPresent(
        "require", r -> r.report("require names files, and a jdbc topic has none. Use expect."));
    Section section =
        jdbc.section(
            "url",
            "user",
            "password",
            "properties",
            "driver",
            "query",
            "timeouts",
            "fetchSize",
            "timeZone");
    JdbcSource source =
        JdbcSource.of(section.required("url").text(), section.required("query").text())
            .driversFrom(plugins.loader());
    section.ifPresent(
        "properties", all -> all.entries().forEach(one -> source.property(one.key(), one.text())));
    section.ifPresent("user", user -> source.user(user.text()));
    section.ifPresent("password", password -> source.password(password.text()));
    section.ifPresent("driver", driver -> source.driver(driver.text()));
    section.ifPresent("timeouts", timeouts -> timeouts(timeouts, source));
    section.ifPresent("fetchSize", rows -> source.fetchSize(rows.whole()));
    section.ifPresent("timeZone", zone -> source.timeZone(zone.zone()));
    try {
      return source.build();
    } catch (IllegalArgumentException e) {
      throw jdbc.mistake(String.valueOf(e.getMessage()));
    }
  }

  private static void timeouts(Setting setting, JdbcSource source) {
    Section section = setting.section("connect", "query", "socket");
    section.ifPresent("connect", limit -> source.connectTimeout(limit.duration()));
    section.ifPresent("query", limit -> source.queryTimeout(limit.duration()));
    section.ifPresent("socket", limit -> source.socketTimeout(limit.duration()));
  }
}
