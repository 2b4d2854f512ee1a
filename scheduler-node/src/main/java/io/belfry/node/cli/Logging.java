package io.belfry.node.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.rolling.FixedWindowRollingPolicy;
import ch.qos.logback.core.rolling.RollingFileAppender;
import ch.qos.logback.core.rolling.SizeBasedTriggeringPolicy;
import ch.qos.logback.core.spi.FilterReply;
import ch.qos.logback.core.util.FileSize;
import io.belfry.node.cli.input.Key;
import io.belfry.node.cli.input.Scalars;
import io.belfry.node.cli.input.Values;
import java.nio.file.Path;
import java.util.List;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Adjusts {@code logback.xml} to a server's flags, unless the user has replaced that file. */
final class Logging {
  private static final Key FORMAT =
      Key.text("log-format", "text|json", "With json, each message is one object. Default: text.");

  /** The settings that {@link #toTerminal(Values)} reads. */
  static final List<Key> KEYS = List.of(FORMAT, ServerKeys.VERBOSE);

  private static final List<String> FORMATS = List.of("text", "json");
  private static final FileSize MAX_FILE_SIZE = FileSize.valueOf("10MB");

  private Logging() {}

  /** Belfry's messages on the terminal and, if verbose, those of the libraries too. */
  static void toTerminal(Values values) {
    String format =
        values.parsed(FORMAT, text -> FORMATS.get(Scalars.choice(text, FORMATS))).orElse("text");
    toTerminal(values.isOn(ServerKeys.VERBOSE));
    if (format.equals("json") && isOurs()) {
      var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
      encoder.setContext(root().getLoggerContext());
      encoder.setLayout(new JsonLayout());
      encoder.setCharset(UTF_8);
      encoder.start();
      ((ConsoleAppender<ILoggingEvent>) root().getAppender("terminal")).setEncoder(encoder);
    }
  }

  private static void toTerminal(boolean verbose) {
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    if (verbose && isOurs()) {
      root().setLevel(Level.INFO);
    }
  }

  /**
   * Everything in a file and one older one. Unless verbose, the terminal gets Belfry's warnings.
   */
  static void toFile(Path file, boolean verbose) {
    toTerminal(verbose);
    if (!isOurs()) {
      return;
    }
    if (!verbose) {
      root().getAppender("terminal").addFilter(new OwnWarnings());
    }
    root().addAppender(newFileAppender(root().getLoggerContext(), file));
    root().setLevel(Level.INFO);
  }

  private static RollingFileAppender<ILoggingEvent> newFileAppender(
      LoggerContext context, Path file) {
    var encoder = new PatternLayoutEncoder();
    encoder.setContext(context);
    encoder.setPattern(context.getProperty("belfry.pattern"));
    encoder.setCharset(UTF_8);
    encoder.start();

    var appender = new RollingFileAppender<ILoggingEvent>();
    appender.setContext(context);
    appender.setFile(file.toString());
    appender.setEncoder(encoder);

    var rolling = new FixedWindowRollingPolicy();
    rolling.setContext(context);
    rolling.setParent(appender);
    rolling.setFileNamePattern(file.toString().replaceAll("[%()]", "\\\\$0") + ".%i");
    rolling.setMaxIndex(1);
    rolling.start();

    var trigger = new SizeBasedTriggeringPolicy<ILoggingEvent>();
    trigger.setContext(context);
    trigger.setMaxFileSize(MAX_FILE_SIZE);
    trigger.start();

    appender.setRollingPolicy(rolling);
    appender.setTriggeringPolicy(trigger);
    appender.start();
    return appender;
  }

  private static boolean isOurs() {
    return System.getProperty("logback.configurationFile") == null;
  }

  private static Logger root() {
    return (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
  }

  private static final class OwnWarnings extends Filter<ILoggingEvent> {
    @Override
    public FilterReply decide(ILoggingEvent event) {
      return event.getLevel().isGreaterOrEqual(Level.WARN)
              && event.getLoggerName().startsWith("io.belfry")
          ? FilterReply.NEUTRAL
          : FilterReply.DENY;
    }
  }
}
