package dev.loadline.bench.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/** What the soak does to the cluster, one at a time. */
enum SoakFault {
  KILL(1),
  KILL_TWO_AT_ONCE(2),
  KILL_AGAIN_WHILE_STARTING(2),
  KILL_UNTIL_TAKEN_OVER(1),
  KILL_A_BROKER(0),
  STOP_A_BROKER(0),
  KILL_TWO_BROKERS_FOR_LONG(0),
  FILL_THE_DISK(0),
  FILL_THE_DISK_AND_KILL(1),
  DAMAGE_THE_STORES(1),
  DAMAGE_THE_SNAPSHOTS(1);

  static final int KILLS_A_MINUTE = 6;

  private final int kills;

  SoakFault(int kills) {
    this.kills = kills;
  }

  /** The SIGKILLs of nodes that it takes, at least. */
  int kills() {
    return kills;
  }

  /** Each round has a fault of the broker, of the disk, of stores and of snapshots, among kills. */
  static List<SoakFault> schedule(int minutes, int rounds, SplittableRandom random) {
    List<SoakFault> ofBroker = List.of(KILL_TWO_BROKERS_FOR_LONG, KILL_A_BROKER, STOP_A_BROKER);
    List<SoakFault> ofDisk = List.of(FILL_THE_DISK, FILL_THE_DISK_AND_KILL);
    List<SoakFault> quick = List.of(KILL, KILL, KILL_TWO_AT_ONCE, KILL_AGAIN_WHILE_STARTING);
    List<SoakFault> all = new ArrayList<>();
    for (int number = 0; number < rounds; number++) {
      List<SoakFault> round =
          new ArrayList<>(
              List.of(
                  ofBroker.get(number % ofBroker.size()),
                  ofDisk.get(number % ofDisk.size()),
                  DAMAGE_THE_STORES,
                  DAMAGE_THE_STORES,
                  DAMAGE_THE_SNAPSHOTS,
                  KILL_UNTIL_TAKEN_OVER));
      while (round.stream().mapToInt(SoakFault::kills).sum() * rounds < KILLS_A_MINUTE * minutes) {
        round.add(quick.get(random.nextInt(quick.size())));
      }
      Collections.shuffle(round, random);
      all.addAll(round);
    }
    return all;
  }
}
