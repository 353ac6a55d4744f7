package dev.loadline.app.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Damage that leaves the YAML well-formed more often than not, and so reaches every reader. */
class DamagedFileTest extends InFolder {

  private static final String SOUND =
      """
      name: risk
      segments: 1
      dataDir: data
      snapshots: {dir: snapshots, every: 1h, keep: 2}
      tables:
        Trades:
          columns: {Day: date, Id: string, Book: string, Pv: "decimal(18,2)"}
          key: [Day, Id]
          partitionBy: Day
          changes: true
        Days: {columns: {Day: date}, key: Day, partitionBy: Day}
      topics:
        trades:
          csv: {path: "inbox/{Day}/*.csv", delimiter: ";", encoding: UTF-8}
          require: {marker: "inbox/{Day}/_DONE"}
          expect: {minRows: 5}
          maxRejects: 3
          channels:
            - table: Trades
              rename: {Desk: Book}
              unload: scope
        fixes:
          json: {path: "fixes/{Day}.json"}
          table: Trades
          after: [trades]
      aliases: {eod: [trades, fixes]}
      triggers:
        days: {distinct: {from: Trades, into: Days}, timeLimit: 5s}
      watches:
        inbox: {topics: [trades], operation: LOAD, waitAfterLastChange: 1s, deadline: 2h, archive: old}
      retention:
        old: {topics: [trades], column: Day, days: 35}
      """;

  private static final Pattern PART =
      Pattern.compile("\"[^\"\\n]*\"|[\\w-]+|\\[[^\\[\\]]*]|\\{[^{}]*}");
  private static final List<String> ODD_PARTS =
      List.of(
          "",
          "~",
          "\"\"",
          "[]",
          "[~]",
          "[[x]]",
          "{}",
          "{x: ~}",
          "true",
          "0",
          "-1",
          "0s",
          "2147483648",
          "99999999999999999999",
          "9999999999999999d",
          "1e999999999",
          "\"\\0\"",
          "\"{\"",
          "\"/\"",
          "\"${\"",
          "\"decimal(99,-1)\"",
          "x".repeat(3000),
          "[".repeat(3000));

  @Test
  void isReadOrRefusedWithALineForEachProblem() {
    assertThat(problems(SOUND)).isEmpty();
    Random random = new Random(1);
    Map<String, String> faults = new TreeMap<>();
    int refused = 0;

    for (int copy = 0; copy < 1000; copy++) {
      String yaml = random.nextInt(5) == 0 ? withALineMoved(random) : withAPartSwapped(random);
      try {
        List<String> problems = problems(yaml);
        refused += problems.isEmpty() ? 0 : 1;
        problems.stream()
            .filter(line -> !line.matches("[0-9]+: \\P{Cc}+") || line.contains("Exception"))
            .forEach(line -> faults.put(line, changedLines(yaml)));
      } catch (RuntimeException | StackOverflowError e) {
        faults.put(e.toString(), changedLines(yaml));
      }
    }

    assertThat(faults).isEmpty();
    assertThat(refused).isBetween(500, 999);
  }

  private static String withAPartSwapped(Random random) {
    List<MatchResult> parts =
        PART.matcher(SOUND)
            .region(random.nextInt(SOUND.length() - 5), SOUND.length())
            .results()
            .toList();
    MatchResult part = parts.getFirst();
    String other =
        random.nextInt(4) == 0
            ? parts.get(random.nextInt(parts.size())).group()
            : ODD_PARTS.get(random.nextInt(ODD_PARTS.size()));
    int start = part.start();
    while (start > 0 && Character.isLetterOrDigit(SOUND.charAt(start - 1))) {
      start--;
    }
    return SOUND.substring(0, start) + other + SOUND.substring(part.end());
  }

  private static String withALineMoved(Random random) {
    List<String> lines = new ArrayList<>(SOUND.lines().toList());
    String line = lines.remove(random.nextInt(lines.size()));
    if (random.nextBoolean()) {
      lines.add(random.nextInt(lines.size()), line);
    }
    return String.join("\n", lines);
  }

  private static String changedLines(String yaml) {
    return yaml.lines().filter(line -> !SOUND.contains(line)).toList().toString();
  }
}
