package io.belfry.node.cli;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import io.belfry.node.cli.input.AccessFile;
import io.belfry.node.cli.input.BadInput;
import io.belfry.node.cli.input.Key;
import io.belfry.node.security.Access;
import io.belfry.node.security.Role;
import io.belfry.wire.Names;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** {@code belfry token}. */
final class TokenCommand {
  private static final Key ROLE =
      Key.text("role", "ROLE", "viewer (the default), editor, worker or admin.");
  private static final Key NAMESPACE =
      Key.list("namespace", "NAME", "Where it has the role, or '*'. Repeatable. Default: default.");
  private static final Key SAVE =
      Key.text("save", "FILE", "Put the token in this new file, and do not show it.");
  private static final int RANDOM_BYTES = 32;

  private TokenCommand() {}

  static Command command() {
    return new Command(
            "token",
            "Make a static token, and print the lines for the access file.",
            "Those hold only its hash. The token itself is shown once, on standard error.")
        .argument("NAME", "1", "What grants and the history call it.")
        .options(ROLE, NAMESPACE, SAVE, Invocation.OUTPUT)
        .examples(
            "belfry token admin --role admin --namespace '*' --save admin.token > access.yaml",
            "belfry token billing-ci --role editor --namespace billing")
        .does(TokenCommand::run);
  }

  private static void run(Invocation invocation) {
    var values = invocation.values();
    var terminal = invocation.terminal();
    String name = AccessFile.tokenName(invocation.name());
    Role role = values.parsed(ROLE, AccessFile::role).orElse(Role.VIEWER);
    List<String> namespaces =
        values.has(NAMESPACE)
            ? values.each(NAMESPACE, AccessFile::namespace)
            : List.of(Names.DEFAULT);
    String token = newToken();
    String hash = Access.hash(token).toString();
    Optional<Path> file = values.path(SAVE);
    file.ifPresent(path -> save(token, path));
    invocation.print(
        () -> {
          var json = new JsonObject();
          json.addProperty("name", name);
          json.addProperty("sha256", hash);
          if (file.isEmpty()) {
            json.addProperty("token", token);
          }
          return json;
        },
        () -> {
          if (file.isEmpty()) {
            terminal.note("The token, which is stored nowhere: " + token);
          }
          terminal.line("tokens:");
          terminal.line("  - {name: \"%s\", sha256: \"%s\"}".formatted(name, hash));
          terminal.line("grants:");
          terminal.line(
              "  - {who: \"%s:%s\", role: %s, namespaces: %s}"
                  .formatted(
                      Access.TOKEN,
                      name,
                      role,
                      namespaces.stream().collect(joining("\", \"", "[\"", "\"]"))));
        });
  }

  /**
   * The prefix lets secret scanners find it, and keeps it from looking like an option or a hash.
   */
  private static String newToken() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    return "belfry_" + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
  }

  private static void save(String token, Path file) {
    try {
      if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        var ownerOnly = PosixFilePermissions.fromString("rw-------");
        Files.createFile(file, PosixFilePermissions.asFileAttribute(ownerOnly));
      } else {
        Files.createFile(file);
      }
      Files.writeString(file, token + "\n");
    } catch (FileAlreadyExistsException e) {
      throw new BadInput("--save: " + file + " exists, and may hold a token that is in use");
    } catch (IOException e) {
      throw new BadInput("--save: " + file + " cannot be made; check its folder and permissions");
    }
  }
}
