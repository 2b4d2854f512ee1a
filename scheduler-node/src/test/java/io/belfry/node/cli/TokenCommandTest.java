package io.belfry.node.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.belfry.node.cli.input.AccessFile;
import io.belfry.node.security.Access;
import io.belfry.node.security.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokenCommandTest {
  @Test
  void itsOutputIsAnAccessFileWithoutTheToken(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("token");
    String[] command = {
      "token", "ci", "--role=editor", "--namespace=a", "--namespace=*", "--save=" + file
    };
    Outcome made = Outcome.of("", command);
    String token = Files.readString(file).strip();

    Access access = AccessFile.parse(folder, ByteString.copyFromUtf8(made.text()));
    assertThat(access.tokens()).isEqualTo(Map.of(Access.hash(token), "ci"));
    assertThat(access.grants().get("token:ci"))
        .containsExactly(new Access.Grant(Role.EDITOR, Set.of("a", "*")));
    assertThat(made.out() + made.err()).doesNotContain(token);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");

    Outcome.of("", command).failedWith(2, "exists");
    assertThat(file).content().isEqualTo(token + "\n");
  }

  @Test
  void withoutAFileTheTokenIsShownOnce() {
    Outcome made = Outcome.of("", "token", "ci");
    String token = made.err().substring(made.err().indexOf("belfry_")).strip();
    assertThat(made.text()).contains(Access.hash(token).toString(), "viewer").doesNotContain(token);
    assertThat(Outcome.of("", "token", "ci").err()).doesNotContain(token);
  }
}
