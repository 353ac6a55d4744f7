package dev.loadline.app.internal.client;

import dev.loadline.processor.internal.verify.Finding;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A node's account of checking one segment. */
public record Verified(
    long segment,
    String token,
    String foldedFrom,
    long rows,
    List<String> recomputed,
    List<String> notRecomputed,
    long snapshots,
    List<Finding> findings) {

  public static List<Verified> by(NodeClient node) {
    return node.order("/v1/verify", Verified::readAll);
  }

  private static List<Verified> readAll(Fields answer) throws IOException {
    List<Verified> segments = new ArrayList<>();
    for (Fields segment : answer.list("segments")) {
      List<Finding> findings = new ArrayList<>();
      for (Fields finding : segment.list("findings")) {
        findings.add(finding(finding));
      }
      segments.add(
          new Verified(
              segment.number("segment"),
              segment.text("token"),
              segment.text("foldedFrom"),
              segment.number("rows"),
              triggers(segment, true),
              triggers(segment, false),
              segment.number("snapshots"),
              findings));
    }
    return segments;
  }

  private static List<String> triggers(Fields segment, boolean recomputed) throws IOException {
    List<String> names = new ArrayList<>();
    for (Fields trigger : segment.list("triggers")) {
      if (Boolean.parseBoolean(trigger.text("recomputed")) == recomputed) {
        names.add(trigger.text("name"));
      }
    }
    return names;
  }

  private static Finding finding(Fields finding) throws IOException {
    List<Finding.Key> keys = new ArrayList<>();
    for (Fields key : finding.list("firstKeys")) {
      keys.add(new Finding.Key(key.text("key"), key.text("difference")));
    }
    return new Finding(
        Finding.Check.valueOf(finding.text("check").toUpperCase(Locale.ROOT)),
        finding.find("table").orElse(null),
        finding.find("partition").orElse(null),
        finding.number("rows"),
        keys,
        finding.text("summary"));
  }
}
