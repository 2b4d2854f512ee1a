package io.belfry.node;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** A folder that one server has to itself. The system frees it when the process ends. */
public final class DataFolder implements AutoCloseable {
  private static final String LOCK_FILE = "belfry.lock";

  /** Closing any channel to a file drops this process's lock on it, so a second is never opened. */
  private static final Set<Path> held = new HashSet<>();

  private final Path path;
  private final FileChannel lock;

  private DataFolder(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  /** Creates the folder if need be. Throws {@link StartupException} if it is in use or unusable. */
  public static DataFolder lock(Path folder) {
    Path shown = folder.toAbsolutePath().normalize();
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path path = folder.toRealPath();
      if (!Files.isWritable(path)) {
        throw new AccessDeniedException(path.toString());
      }
      synchronized (held) {
        if (!held.contains(path)) {
          var channel = FileChannel.open(path.resolve(LOCK_FILE), CREATE, WRITE);
          try {
            if (channel.tryLock() != null) {
              held.add(path);
              return new DataFolder(path, channel);
            }
          } finally {
            if (!held.contains(path)) {
              channel.close();
            }
          }
        }
      }
      throw new StartupException(
          "the data folder %s is in use by another Belfry; stop it or choose another with --data"
              .formatted(shown));
    } catch (IOException e) {
      throw new StartupException(
          "cannot write to the data folder %s (%s); choose another with --data"
              .formatted(shown, reason(e)),
          e);
    }
  }

  /** Absolute, with links resolved. */
  public Path path() {
    return path;
  }

  @Override
  public void close() {
    synchronized (held) {
      if (lock.isOpen()) {
        held.remove(path);
        try {
          lock.close();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }

  /** The messages of these two exceptions hold only the path. */
  private static String reason(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return e.getMessage() + " is not a folder";
    }
    return String.valueOf(e.getMessage());
  }
}
