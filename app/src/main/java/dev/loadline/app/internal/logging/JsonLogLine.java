package dev.loadline.app.internal.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** An event as one JSON object on one line, with its segment and command where it has them. */
final class JsonLogLine extends LayoutBase<ILoggingEvent> {

  @Override
  public String doLayout(ILoggingEvent event) {
    ObjectNode line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", LogLine.TIME.format(event.getInstant()))
            .put("level", event.getLevel().toString())
            .put("message", event.getFormattedMessage())
            .put("logger", event.getLoggerName())
            .put("thread", event.getThreadName());
    event.getMDCPropertyMap().forEach((key, value) -> line.putIfAbsent(key, line.textNode(value)));
    if (event.getThrowableProxy() != null) {
      line.put("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return line + "\n";
  }
}
