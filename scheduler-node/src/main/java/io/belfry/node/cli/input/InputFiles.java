package io.belfry.node.cli.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Opens the files that a user names, and says in one line why one cannot be read. */
public final class InputFiles {
  private InputFiles() {}

  /** Makes something of a file's content. */
  public interface Reading<T> {
    T from(InputStream in) throws IOException;
  }

  /** Reads the file, or standard input if it is called {@code -}. */
  public static <T> T read(Path file, Reading<T> reading) {
    try (var in = isStandardInput(file) ? System.in : Files.newInputStream(file)) {
      return reading.from(in);
    } catch (NoSuchFileException e) {
      throw new BadInput(file + ": no such file");
    } catch (AccessDeniedException e) {
      throw new BadInput(file + ": permission denied");
    } catch (IOException e) {
      throw new BadInput(nameOf(file) + ": cannot be read: " + e.getMessage());
    }
  }

  /** The whole content, which may not be longer than the limit. */
  public static byte[] bytes(Path file, int maxKibibytes) {
    byte[] bytes = read(file, in -> in.readNBytes(maxKibibytes * 1024 + 1));
    if (bytes.length > maxKibibytes * 1024) {
      throw new BadInput("%s: is larger than %d KiB".formatted(nameOf(file), maxKibibytes));
    }
    return bytes;
  }

  static String nameOf(Path file) {
    return isStandardInput(file) ? "standard input" : file.toString();
  }

  private static boolean isStandardInput(Path file) {
    return file.toString().equals("-");
  }
}
