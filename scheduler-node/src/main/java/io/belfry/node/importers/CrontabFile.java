package io.belfry.node.importers;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * What cron concludes from a crontab's folder and name.
 *
 * @param system whether its lines name their user
 * @param owner the user whom a spool folder's file is named after; otherwise empty
 */
record CrontabFile(Path path, boolean system, String owner, ReadBy readBy) {
  /** Which crons read a file of this name. */
  enum ReadBy {
    ALL,
    NOT_DEBIAN,
    NONE
  }

  private static final ImmutableList<String> SPOOLS =
      ImmutableList.of("spool/cron", "cron/crontabs", "cron/tabs", "at/tabs", "etc/crontabs");
  private static final Pattern LEFTOVER =
      Pattern.compile("(?s)[.#].*|.*(~|\\.rpm(save|orig|new)|\\.(dpkg|ucf)-[a-z]+)");
  private static final Pattern DEBIAN_NAME = Pattern.compile("[\\w-]+");

  /** A spool folder's file never has a user column, whatever {@code system} says. */
  static CrontabFile of(Path file, boolean system) {
    Path path = file.toAbsolutePath().normalize();
    Path folder = path.resolveSibling("");
    String name = String.valueOf(path.getFileName());
    boolean standardInput = file.toString().equals("-");
    boolean spooled = !standardInput && SPOOLS.stream().anyMatch(folder::endsWith);
    boolean inCronD = !standardInput && folder.endsWith("cron.d");
    ReadBy readBy = ReadBy.ALL;
    if ((spooled || inCronD) && LEFTOVER.matcher(name).matches()) {
      readBy = ReadBy.NONE;
    } else if (inCronD && !DEBIAN_NAME.matcher(name).matches()) {
      readBy = ReadBy.NOT_DEBIAN;
    }
    return new CrontabFile(
        file,
        !spooled && (system || inCronD || path.endsWith("etc/crontab")),
        spooled && CronLine.isUser(name) ? name : "",
        readBy);
  }

  /** Whether nothing says as whom its jobs run. */
  boolean isAnonymous() {
    return !system && owner.isEmpty();
  }
}
