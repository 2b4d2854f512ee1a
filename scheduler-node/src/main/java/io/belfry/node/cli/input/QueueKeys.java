package io.belfry.node.cli.input;

import io.belfry.v1.Queue;
import io.belfry.wire.Names;
import java.util.List;
import java.util.regex.Pattern;

/** The keys of a queue, the same as options and in a file. Each is named as its field. */
public final class QueueKeys {
  public static final Key RATE =
      Key.text(
          "rate",
          "RATE",
          "The most attempts handed out, as 10/s, 30/m, 5/h or 1/d; 0 is no limit.");
  public static final Key CONCURRENCY =
      Key.text(
          "concurrency",
          "N",
          "The most attempts that are queued or running at once; 0 is no limit.");
  private static final List<Key> SETTINGS = List.of(RATE, CONCURRENCY, ScheduleKeys.PAUSED);
  static final List<Key> IN_FILE =
      List.of(ScheduleKeys.NAME, RATE, CONCURRENCY, ScheduleKeys.PAUSED);

  private static final Pattern PER_UNIT =
      Pattern.compile("([0-9]{1,12}(?:\\.[0-9]{1,24})?)\\s*(?:/\\s*([a-z]+))?");
  private static final double MIN_RATE = 0.00001;
  private static final double MAX_RATE = 1_000_000;

  /** A queue with its full name, and the fields of it that are to be set. */
  public record Change(Queue queue, List<String> fields) {}

  private QueueKeys() {}

  /** Sets only what is given. */
  public static Change given(Values values) {
    return change(values, SETTINGS.stream().filter(values::has).toList());
  }

  /** A limit that is left out is lifted, but a pause stays. */
  static Change declared(Values values) {
    return change(values, values.has(ScheduleKeys.PAUSED) ? SETTINGS : List.of(RATE, CONCURRENCY));
  }

  private static Change change(Values values, List<Key> keys) {
    values.required(ScheduleKeys.NAME);
    var queue = Queue.newBuilder().setPaused(values.isOn(ScheduleKeys.PAUSED));
    values.parsed(ScheduleKeys.NAME, text -> Names.fullQueue("", text)).ifPresent(queue::setName);
    values.parsed(RATE, QueueKeys::perSecond).ifPresent(queue::setRate);
    values.number(CONCURRENCY, 0, Integer.MAX_VALUE).ifPresent(queue::setConcurrency);
    return new Change(queue.build(), keys.stream().map(Key::name).toList());
  }

  private static double perSecond(String text) {
    var parts = PER_UNIT.matcher(Scalars.folded(text));
    long millis =
        !parts.matches() ? 0 : parts.group(2) == null ? 1000 : Scalars.millisOf(parts.group(2));
    if (millis == 0) {
      throw Scalars.wrong(text, "a rate such as 10/s, 30/m, 5/h or 1/d");
    }
    double rate = Double.parseDouble(parts.group(1)) / (millis / 1000.0);
    if (rate != 0 && (rate < MIN_RATE || rate > MAX_RATE)) {
      throw Scalars.wrong(text, "0, or a rate from 1/d to 1000000/s");
    }
    return rate;
  }
}
