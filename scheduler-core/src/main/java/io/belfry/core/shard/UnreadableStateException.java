package io.belfry.core.shard;

/** The state holds something that this version cannot use. To pass over it would lose data. */
public final class UnreadableStateException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnreadableStateException(String message) {
    super(message);
  }

  public static UnreadableStateException unknownLetter() {
    return new UnreadableStateException(
        "a letter in its inbox is of an unknown kind: a newer Belfry or another program wrote it");
  }
}
