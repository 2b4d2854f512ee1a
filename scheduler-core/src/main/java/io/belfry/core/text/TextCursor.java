package io.belfry.core.text;

import static io.belfry.wire.InvalidFieldException.quote;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.belfry.wire.InvalidFieldException;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Collection;
import java.util.List;

/**
 * Reads a {@linkplain Words#clean clean} text from left to right, ignoring letter case and the
 * spaces between items. Its errors name the field and point at the character.
 */
public final class TextCursor {
  private static final long SATURATED = 1_000_000_000_000_000L;

  private final String field;
  private final String text;
  private int at;

  public TextCursor(String field, String text) {
    this.field = field;
    this.text = text;
  }

  /** Where the next item starts. */
  public int mark() {
    while (charAt(at) == ' ') {
      at++;
    }
    return at;
  }

  public void reset(int mark) {
    at = mark;
  }

  /** The text read since a mark. */
  public String since(int mark) {
    return text.substring(mark, at).strip();
  }

  public boolean atEnd() {
    return mark() == text.length();
  }

  public boolean atDigit() {
    return isDigit(charAt(mark()));
  }

  public boolean atLetter() {
    return isLetter(charAt(mark()));
  }

  /** The character so many places into the next item, or 0 past the end. */
  public char peek(int ahead) {
    return charAt(mark() + ahead);
  }

  /** Takes this word or sign if it comes next. A word must end there. */
  @CanIgnoreReturnValue
  public boolean accept(String item) {
    int end = mark() + item.length();
    if (!text.regionMatches(true, at, item, 0, item.length())
        || (isLetter(item.charAt(item.length() - 1)) && isLetter(charAt(end)))) {
      return false;
    }
    at = end;
    return true;
  }

  public void expect(String item) {
    if (!accept(item)) {
      throw expected(quote(item));
    }
  }

  public void expectEnd() {
    if (!atEnd()) {
      throw expected("nothing more");
    }
  }

  /** Takes the letters that come next, if any, in lower case. */
  public String word() {
    int start = mark();
    while (isLetter(charAt(at))) {
      at++;
    }
    return Ascii.toLowerCase(text.substring(start, at));
  }

  /** Takes everything before the first of these signs, or to the end. */
  public String until(String signs) {
    int start = mark();
    while (at < text.length() && signs.indexOf(text.charAt(at)) < 0) {
      at++;
    }
    return since(start);
  }

  /** Takes a number; {@code what} names it with its article, as in "an hour". */
  public int number(String what, int min, int max) {
    if (!atDigit()) {
      throw expected("%s from %s to %s".formatted(what, min, max));
    }
    int start = at;
    long value = 0;
    while (isDigit(charAt(at))) {
      value = Math.min(SATURATED, value * 10 + (text.charAt(at++) - '0'));
    }
    if (value < min || value > max) {
      at = start;
      throw expected("%s from %s to %s".formatted(what, min, max));
    }
    return (int) value;
  }

  /** Takes a date such as 2027-06-06. */
  public LocalDate date() {
    int year = number("a year", 1900, 9999);
    expect("-");
    int month = number("a month", 1, 12);
    expect("-");
    return LocalDate.of(year, month, number("a day", 1, Month.of(month).length(Year.isLeap(year))));
  }

  /** Takes a time such as 4:17, 04:17:30, 4:17 pm or 4pm, and gives the second of the day. */
  public int timeOfDay() {
    int start = mark();
    int hour = number("an hour", 0, 23);
    boolean hasMinute = accept(":");
    int seconds = hasMinute ? 60 * sixtieths("a minute") : 0;
    if (hasMinute && accept(":")) {
      seconds += sixtieths("a second");
    }
    boolean morning = accept("am") || accept("a.m.");
    if (morning || accept("pm") || accept("p.m.")) {
      if (hour < 1 || hour > 12) {
        throw error(start, "with am or pm the hour is 1 to 12");
      }
      hour = hour % 12 + (morning ? 0 : 12);
    } else if (!hasMinute) {
      throw expected("a time such as 04:17");
    }
    return hour * 3600 + seconds;
  }

  private int sixtieths(String what) {
    if (isDigit(peek(0)) && !isDigit(peek(1))) {
      throw expected(what + " of two digits");
    }
    return number(what, 0, 59);
  }

  /** An error that says what should have come next. */
  public InvalidFieldException expected(String what) {
    return expected(what, List.of());
  }

  /** As {@link #expected(String)}, suggesting the word that the next one may misspell. */
  public InvalidFieldException expected(String what, Collection<String> words) {
    int start = mark();
    String hint = atLetter() ? Words.suggestion(word(), words) : "";
    at = start;
    String found = atEnd() ? "the end" : quote(until(" "));
    return error(start, "expected " + what + ", found " + found + hint);
  }

  public InvalidFieldException error(int mark, String problem) {
    return new InvalidFieldException(
        field, "at character %s of %s: %s".formatted(mark + 1, quote(text), problem));
  }

  private char charAt(int index) {
    return index < text.length() ? text.charAt(index) : 0;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  }
}
