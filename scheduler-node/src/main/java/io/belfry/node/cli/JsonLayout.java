package io.belfry.node.cli;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import com.google.gson.JsonObject;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.regex.Pattern;

/** A log event as one line of JSON, stack trace and all. */
final class JsonLayout extends LayoutBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter();

  /** JSON allows these unescaped, but a terminal may obey them. */
  private static final Pattern HIGH_CONTROLS = Pattern.compile("[\\x7f-\\x9f]");

  @Override
  public String doLayout(ILoggingEvent event) {
    var line = new JsonObject();
    line.addProperty("time", TIME.format(event.getInstant()));
    line.addProperty("level", event.getLevel().toString());
    line.addProperty("logger", event.getLoggerName());
    line.addProperty("thread", event.getThreadName());
    line.addProperty("message", event.getFormattedMessage());
    if (event.getThrowableProxy() != null) {
      line.addProperty("exception", ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }
    return HIGH_CONTROLS
            .matcher(line.toString())
            .replaceAll(control -> "\\\\u%04x".formatted((int) control.group().charAt(0)))
        + "\n";
  }
}
