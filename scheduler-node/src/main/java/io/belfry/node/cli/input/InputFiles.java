package io.belfry.node.cli.input;

import com.google.common.base.Ascii;
import com.google.common.io.CharStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Opens the files that a user names, and says in one line why one cannot be read. */
final class InputFiles {
  private InputFiles() {}

  /** Makes something of a file's content. */
  interface Reading<T> {
    T from(InputStream in) throws IOException;
  }

  /** Reads the file, or standard input if it is called {@code -}. */
  static <T> T read(Path file, Reading<T> reading) {
    try (var in = isStandardInput(file) ? System.in : Files.newInputStream(file)) {
      return reading.from(in);
    } catch (NoSuchFileException e) {
      throw new BadInput(file + ": no such file");
    } catch (AccessDeniedException e) {
      throw new BadInput(file + ": permission denied");
    } catch (CharacterCodingException e) {
      throw new BadInput(nameOf(file) + ": is not UTF-8 text; save it as UTF-8");
    } catch (IOException e) {
      throw new BadInput(nameOf(file) + ": cannot be read: " + e.getMessage());
    }
  }

  /**
   * The path itself or, for a folder, the files with these endings at any depth in it, by name.
   * Hidden files and folders are left out, such as those behind a mounted ConfigMap.
   */
  static List<Path> filesIn(Path path, List<String> endings) {
    if (isStandardInput(path) || !Files.isDirectory(path)) {
      return List.of(path);
    }
    var found = new TreeSet<Path>();
    try {
      Files.walkFileTree(
          path,
          Set.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return !folder.equals(path) && isHidden(folder)
                  ? FileVisitResult.SKIP_SUBTREE
                  : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              String name = Ascii.toLowerCase(file.toString());
              if (!isHidden(file) && endings.stream().anyMatch(name::endsWith)) {
                found.add(file);
              }
              return FileVisitResult.CONTINUE;
            }
          });
    } catch (FileSystemLoopException e) {
      throw new BadInput(e.getFile() + ": is a link to a folder above it");
    } catch (IOException e) {
      throw new BadInput(path + ": cannot be read: " + e.getMessage());
    }
    if (found.isEmpty()) {
      throw new BadInput(path + ": has no " + String.join(" or ", endings) + " file");
    }
    return List.copyOf(found);
  }

  private static boolean isHidden(Path path) {
    return String.valueOf(path.getFileName()).startsWith(".");
  }

  /** The whole content, which may not be longer than the limit. */
  static byte[] bytes(Path file, int maxKibibytes) {
    return read(file, in -> limited(in, file, maxKibibytes));
  }

  /** As {@link #bytes}, decoded as a YAML file is. */
  static String text(Path file, int maxKibibytes) {
    return read(
        file,
        in ->
            CharStreams.toString(
                new UnicodeReader(new ByteArrayInputStream(limited(in, file, maxKibibytes)))));
  }

  private static byte[] limited(InputStream in, Path file, int maxKibibytes) throws IOException {
    byte[] bytes = in.readNBytes(maxKibibytes * 1024 + 1);
    if (bytes.length > maxKibibytes * 1024) {
      throw new BadInput(
          "%s: is larger than the limit of %s KiB".formatted(nameOf(file), maxKibibytes));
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
