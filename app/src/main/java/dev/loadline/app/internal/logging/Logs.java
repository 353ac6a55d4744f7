package dev.loadline.app.internal.logging;

import java.util.Locale;

/**
 * How much the program logs. It loads no logging library, so that a verb which logs nothing starts
 * fast; {@link LogSetup} reads it when the first logger is made.
 */
public final class Logs {

  /** From least to most. */
  enum Detail {
    NOTHING,
    /** What goes wrong in Loadline and its plug-ins. */
    WARN,
    /** Also what they do. */
    INFO,
    /** Also Loadline's details, stack traces, and what its libraries warn of. */
    DEBUG,
    /** Also what its libraries do. */
    TRACE
  }

  private static volatile Detail byDefault = Detail.WARN;

  private Logs() {}

  /** Makes Loadline's own lines the default. It has to come before the first logger is made. */
  public static void showProgress() {
    byDefault = Detail.INFO;
  }

  public static boolean showsStackTraces() {
    return detail().compareTo(Detail.DEBUG) >= 0;
  }

  static boolean areJson() {
    return "json".equalsIgnoreCase(System.getenv("LOADLINE_LOG_FORMAT"));
  }

  static Detail detail() {
    return switch (System.getenv().getOrDefault("LOADLINE_LOG", "").toLowerCase(Locale.ROOT)) {
      case "off" -> Detail.NOTHING;
      case "warn" -> Detail.WARN;
      case "info" -> Detail.INFO;
      case "debug" -> Detail.DEBUG;
      case "trace" -> Detail.TRACE;
      default -> byDefault;
    };
  }
}
