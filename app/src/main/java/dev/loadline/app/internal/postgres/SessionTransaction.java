package dev.loadline.app.internal.postgres;

import dev.loadline.app.internal.protocol.Freshness;
import dev.loadline.app.internal.protocol.Protocol;
import dev.loadline.app.internal.reads.Reads;
import dev.loadline.processor.internal.read.Reading;
import dev.loadline.sql.internal.plan.SqlState;
import dev.loadline.store.internal.value.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session's transaction: one that BEGIN has opened, or the one around what a client sends at
 * once. It reads one state.
 */
final class SessionTransaction {

  private static final int MOST_SAVEPOINTS = 1000;

  private record Mark(String name, Map<String, String> settings) {}

  private final Reads reads;
  private final SessionSettings settings;
  private final List<Mark> savepoints = new ArrayList<>();
  private final Set<String> localSettings = new HashSet<>();
  private Map<String, String> settingsBefore;
  private @Nullable Reading reading;
  private boolean isExplicit;
  private boolean hasFailed;

  SessionTransaction(Reads reads, SessionSettings settings) {
    this.reads = reads;
    this.settings = settings;
    settingsBefore = settings.all();
  }

  /** As ReadyForQuery gives it. */
  char status() {
    return hasFailed ? 'E' : isExplicit ? 'T' : 'I';
  }

  boolean isExplicit() {
    return isExplicit;
  }

  boolean hasFailed() {
    return hasFailed;
  }

  /** Whether it keeps old rows on disk, or may. */
  boolean isOpen() {
    return isExplicit || reading != null;
  }

  void begin() {
    isExplicit = true;
  }

  void fail() {
    hasFailed = isExplicit;
  }

  /**
   * Where more queries may follow, all segments are held from the first on. One query alone waits
   * only for those that it reads.
   */
  Reading reading(boolean moreMayFollow) {
    if (reading == null) {
      reading = reads.read(new Freshness.Current(), Protocol.READ_PATIENCE);
    }
    if (isExplicit || moreMayFollow) {
      reading.holdAllSegments();
    }
    return reading;
  }

  /** The setting goes back at the end, even of a commit. */
  void keepLocal(String setting) {
    localSettings.add(setting);
  }

  void savepoint(String name) {
    requireExplicit("A savepoint");
    if (savepoints.size() == MOST_SAVEPOINTS) {
      throw Failures.of(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "A transaction has at most %s savepoints. Release some.",
          MOST_SAVEPOINTS);
    }
    savepoints.add(new Mark(Names.shortened(name), settings.all()));
  }

  void returnTo(String name, boolean releases) {
    int at = savepoints.stream().map(Mark::name).toList().lastIndexOf(Names.shortened(name));
    if (at < 0) {
      throw Failures.of(
          SqlState.INVALID_SAVEPOINT_SPECIFICATION, "There is no savepoint %s.", Names.quote(name));
    }
    if (!releases) {
      settings.restore(savepoints.get(at).settings);
      hasFailed = false;
    }
    savepoints.subList(releases ? at : at + 1, savepoints.size()).clear();
  }

  void requireExplicit(String what) {
    if (!isExplicit) {
      throw Failures.of(
          SqlState.NO_ACTIVE_SQL_TRANSACTION, "%s needs a transaction. Send BEGIN first.", what);
    }
  }

  /** Its cursors are closed by now. */
  void end(boolean commits) {
    if (reading != null) {
      reading.close();
      reading = null;
    }
    if (commits) {
      localSettings.forEach(name -> settings.restore(settings.with(settingsBefore, name)));
    } else {
      settings.restore(settingsBefore);
    }
    settingsBefore = settings.all();
    localSettings.clear();
    savepoints.clear();
    isExplicit = false;
    hasFailed = false;
  }
}
