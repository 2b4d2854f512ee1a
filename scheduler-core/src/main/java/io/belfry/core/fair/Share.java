package io.belfry.core.fair;

/**
 * How much of a budget one user may hold: a multiple of what is still free. Alone, a user gets four
 * fifths, and however much the others hold, some is left for a newcomer.
 */
public final class Share {
  private static final int TIMES_THE_FREE_PART = 4;

  private Share() {}

  /** Whether a user may come to hold {@code own}, which would bring all to {@code total}. */
  public static boolean allows(long own, long total, long budget) {
    return total <= budget && own / (double) TIMES_THE_FREE_PART <= budget - total;
  }
}
