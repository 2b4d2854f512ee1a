package io.belfry.client.security;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import io.belfry.wire.InvalidFieldException;
import java.util.List;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value made from files that may change. It goes by their content, since dates say nothing when a
 * link is swapped. While the files are missing or wrong, the last good value stays.
 */
public final class Reloaded<T> {
  private static final Logger log = LoggerFactory.getLogger(Reloaded.class);

  private final List<SettingFile> files;
  private final Function<List<ByteString>, T> parser;
  private volatile T value;
  private List<ByteString> seen;
  private List<ByteString> tried;
  private String complaint = "";

  /** Throws what the parser throws, or {@link InvalidFieldException} for an unreadable file. */
  public Reloaded(List<SettingFile> files, Function<List<ByteString>, T> parser) {
    this.files = files;
    this.parser = parser;
    seen = files.stream().map(SettingFile::read).toList();
    tried = seen;
    value = parser.apply(seen);
  }

  public static <T> Reloaded<T> of(SettingFile file, Function<ByteString, T> parser) {
    return new Reloaded<>(List.of(file), contents -> parser.apply(contents.get(0)));
  }

  public T get() {
    return value;
  }

  /** Reads the files now. Returns whether the value is new. */
  public boolean refresh() {
    return refresh(false);
  }

  /**
   * As {@link #refresh()}, but takes only what the call before saw too: the first half of a file
   * can be valid, and mean something else than the whole.
   */
  public boolean refreshIfSettled() {
    return refresh(true);
  }

  private synchronized boolean refresh(boolean onlySettled) {
    try {
      List<ByteString> before = seen;
      seen = files.stream().map(SettingFile::read).toList();
      if (seen.equals(tried) || (onlySettled && !seen.equals(before))) {
        return false;
      }
      tried = seen;
      complaint = "";
      value = parser.apply(seen);
      log.info("reloaded {}", files.stream().map(SettingFile::setting).collect(joining(" and ")));
      return true;
    } catch (RuntimeException e) {
      String problem = String.valueOf(e.getMessage());
      if (!problem.equals(complaint)) {
        complaint = problem;
        log.warn("{}; what was loaded before stays in use", problem);
      }
      return false;
    }
  }
}
