package dev.loadline.app.internal.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.loadline.processor.internal.operation.LogContext;
import dev.loadline.store.internal.value.Names;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;

/** An event as one line, with control characters escaped so that no data can forge another. */
final class LogLine extends LayoutBase<ILoggingEvent> {

  static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final boolean detailed;

  /** A detailed line names its thread and logger, and has its stack trace below it. */
  LogLine(boolean detailed) {
    this.detailed = detailed;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    String origin =
        detailed ? "[" + event.getThreadName() + "] " + event.getLoggerName() + " " : "";
    String line =
        "%s %-5s %s%s%s"
            .formatted(
                TIME.format(event.getInstant()),
                event.getLevel(),
                origin,
                operation(event.getMDCPropertyMap()),
                event.getFormattedMessage());
    StringBuilder text = new StringBuilder(Names.printable(line));
    IThrowableProxy thrown = event.getThrowableProxy();
    if (thrown != null && detailed) {
      ThrowableProxyUtil.asString(thrown)
          .lines()
          .forEach(frame -> text.append("\n    ").append(Names.printable(frame.strip())));
    } else if (thrown != null && !line.contains(String.valueOf(thrown.getMessage()))) {
      text.append(Names.printable(" (" + thrown.getClassName() + ": " + thrown.getMessage() + ")"));
    }
    return text.append('\n').toString();
  }

  private static String operation(Map<String, String> context) {
    String command = context.get(LogContext.COMMAND);
    return command == null
        ? ""
        : "[segment %s, command %s] ".formatted(context.get(LogContext.SEGMENT), command);
  }
}
