package dev.loadline.app.internal.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.ClassicConstants;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.util.List;

/** Sets Logback up, unless it has been given a configuration file. */
public final class LogSetup extends ContextAwareBase implements Configurator {

  private static final List<String> LIBRARIES =
      List.of(
          "kafka",
          "state.change.logger",
          "org.apache",
          "org.eclipse.jetty",
          "io.javalin",
          "org.axonframework");

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    if (System.getProperty(ClassicConstants.CONFIG_FILE_PROPERTY) != null
        || LogSetup.class.getResource("/" + ClassicConstants.TEST_AUTOCONFIG_FILE) != null) {
      return ExecutionStatus.INVOKE_NEXT_IF_ANY;
    }
    switch (Logs.detail()) {
      case NOTHING -> setLevels(context, Level.OFF, Level.OFF);
      case WARN -> setLevels(context, Level.WARN, Level.OFF);
      case INFO -> setLevels(context, Level.INFO, Level.OFF);
      case DEBUG -> setLevels(context, Level.DEBUG, Level.WARN);
      case TRACE -> setLevels(context, Level.TRACE, Level.INFO);
    }
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(standardError(context));
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static void setLevels(LoggerContext context, Level own, Level libraries) {
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(own);
    LIBRARIES.forEach(name -> context.getLogger(name).setLevel(libraries));
    // The AWS SDK logs each request's headers, and so a session's token.
    context.getLogger("software.amazon").setLevel(Level.OFF);
  }

  private static ConsoleAppender<ILoggingEvent> standardError(LoggerContext context) {
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(context);
    encoder.setCharset(UTF_8);
    encoder.setLayout(Logs.areJson() ? new JsonLogLine() : new LogLine(Logs.showsStackTraces()));
    encoder.start();
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(context);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    return appender;
  }
}
