package io.belfry.benchmarks.agent;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** How wrong a node's wall clock is, in a mapped file that the node and the harness share. */
public final class ClockOffset {
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer shared;

  public ClockOffset(Path file) {
    try (var channel = FileChannel.open(file, CREATE, READ, WRITE)) {
      shared = channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long millis() {
    return (long) LONGS.getVolatile(shared, 0);
  }

  public void set(long millis) {
    LONGS.setVolatile(shared, 0, millis);
  }
}
