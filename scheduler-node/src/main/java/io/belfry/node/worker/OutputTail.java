package io.belfry.node.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;

/** Keeps the end of what is written to it. Any thread may read it meanwhile. */
final class OutputTail extends OutputStream {
  /** Of a message's 1,024 characters, the rest is for the exit code and the reason for a stop. */
  static final int MAX_CHARACTERS = 850;

  /** Holds more than that many characters, however they are encoded. */
  private final byte[] end = new byte[4096];

  private int size;
  private boolean cut;

  @Override
  public void write(int oneByte) {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) {
    int taken = Math.min(length, end.length);
    int kept = Math.min(size, end.length - taken);
    cut |= taken < length || kept < size;
    System.arraycopy(end, size - kept, end, 0, kept);
    System.arraycopy(bytes, offset + length - taken, end, kept, taken);
    size = kept + taken;
  }

  /** The heading and, if there was any, the end of the output. */
  synchronized String after(String heading) {
    String text = new String(end, 0, size, UTF_8).strip();
    int start = Math.max(0, text.length() - MAX_CHARACTERS);
    if (start > 0 && Character.isLowSurrogate(text.charAt(start))) {
      start++;
    }
    return text.isEmpty()
        ? heading
        : heading + ": " + (cut || start > 0 ? "…" : "") + text.substring(start);
  }
}
