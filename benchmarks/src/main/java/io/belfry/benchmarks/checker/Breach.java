package io.belfry.benchmarks.checker;

/** The ways to break a guarantee. The fifth guarantee is that none happens under faults. */
public enum Breach {
  CHANGE_LOST(1, "Acknowledged changes that history lacks"),
  CHANGE_INVENTED(1, "Changes made twice, out of order or unasked"),
  CHANGE_REFUSED(1, "Valid changes refused"),
  STALE_READ(1, "Reads that miss an acknowledged change"),
  LOST(2, "Firings lost"),
  DOUBLED(2, "Firings doubled"),
  NEVER_DUE(2, "Firings that were never due, or that history lacks"),
  WRONG_SKIP(2, "Skips with a wrong range, count or reason"),
  WRONG_CONTENT(2, "Firings with a wrong time, revision or payload"),
  EARLY(3, "Firings early"),
  AFTER_STOP(3, "Firings due after a pause or delete"),
  LEFT_OPEN(4, "Runs left open"),
  WRONG_ATTEMPTS(4, "Runs with attempts missing, repeated or too many"),
  WRONG_END(4, "Runs with a wrong or second end");

  public final int guarantee;
  public final String description;

  Breach(int guarantee, String description) {
    this.guarantee = guarantee;
    this.description = description;
  }
}
