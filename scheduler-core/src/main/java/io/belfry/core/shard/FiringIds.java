package io.belfry.core.shard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Firing ids: 128 bits of a SHA-256 of what makes a firing the one it is. For one thread. */
final class FiringIds {
  static final int LENGTH = 32;

  private final MessageDigest sha256;
  private final ByteBuffer times = ByteBuffer.allocate(2 * Long.BYTES);

  FiringIds() {
    try {
      sha256 = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
  }

  String scheduled(String uid, long dueMillis, long nominalMillis) {
    return hash(uid, dueMillis, nominalMillis);
  }

  /** Uses the name, not the uid, so that a repeated request gets its id even after a delete. */
  String requested(String name, long dueMillis, String requestId) {
    return hash(name + " " + requestId, dueMillis, dueMillis);
  }

  /** For a firing that a parent run, a backfill or a dead letter asks for. */
  String caused(String uid, String originId, long dueMillis) {
    return hash(uid + " " + originId, dueMillis, dueMillis);
  }

  private String hash(String origin, long dueMillis, long nominalMillis) {
    sha256.update(times.clear().putLong(dueMillis).putLong(nominalMillis).flip());
    return HexFormat.of().formatHex(sha256.digest(origin.getBytes(UTF_8)), 0, LENGTH / 2);
  }
}
