package io.belfry.node.importers;

import java.time.ZoneId;
import java.util.Optional;

/**
 * What every import is told.
 *
 * @param zone for jobs that name none
 * @param namespace for jobs that name none
 */
public record Options(Optional<ZoneId> zone, String namespace, String queue, long nowMillis) {
  /** Ends the import at the first such job, since one option mends them all. */
  public static final class MissingZone extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private MissingZone(String message) {
      super(message);
    }
  }

  /**
   * The zone of a job that names none.
   *
   * @param whose where its source takes the zone from
   */
  ZoneId requireZone(Object job, String whose) {
    return zone.orElseThrow(
        () ->
            new MissingZone(
                "%s: names no zone; give that of %s with --zone, such as --zone Europe/Zurich"
                    .formatted(job, whose)));
  }
}
