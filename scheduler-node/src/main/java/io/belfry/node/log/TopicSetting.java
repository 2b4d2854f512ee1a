package io.belfry.node.log;

import com.google.common.primitives.Longs;
import java.util.function.Predicate;

/**
 * A setting of one of our topics.
 *
 * @param value what a new topic gets
 * @param accepted what an existing topic may have, in words
 * @param mustBeSeen whether Kafka's default is unsafe, so that the brokers may not hide the value
 */
public record TopicSetting(
    String name,
    String value,
    String accepted,
    Predicate<String> isSafe,
    boolean mustBeSeen,
    String reason) {
  private static final String ANY = "any";

  static TopicSetting exactly(String name, String value, String reason) {
    return new TopicSetting(name, value, "only this", value::equals, false, reason);
  }

  static TopicSetting preferably(String name, long value, String reason) {
    return new TopicSetting(name, Long.toString(value), ANY, found -> true, false, reason);
  }

  /** Kafka's -1, for no limit, is always enough. */
  static TopicSetting atLeast(String name, long value, long least, String reason) {
    Predicate<String> isSafe =
        found -> {
          Long number = Longs.tryParse(found);
          return number != null && (number == -1 || number >= least);
        };
    return new TopicSetting(name, Long.toString(value), least + " or more", isSafe, false, reason);
  }

  TopicSetting seen() {
    return new TopicSetting(name, value, accepted, isSafe, true, reason);
  }

  /** Whether any value is safe. */
  public boolean isAdvice() {
    return accepted.equals(ANY);
  }

  @Override
  public String toString() {
    return name + "=" + value;
  }
}
