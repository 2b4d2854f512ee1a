package io.belfry.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFolderTest {
  @TempDir Path temp;

  @Test
  void hasOneHolderAtATimeUnderAnyName() throws IOException {
    Path data = temp.resolve("new/data");
    var first = DataFolder.lock(data);
    Path link = Files.createSymbolicLink(temp.resolve("link"), data);
    assertThatThrownBy(() -> DataFolder.lock(link))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll(link.toString(), "in use", "--data");

    first.close();
    try (var second = DataFolder.lock(link)) {
      first.close();
      assertThat(second.path()).isEqualTo(data.toRealPath());
      assertThatThrownBy(() -> DataFolder.lock(data)).hasMessageContaining("in use");
    }
  }

  @Test
  void refusesAFile() throws IOException {
    Path file = Files.writeString(temp.resolve("file"), "mine");
    assertThatThrownBy(() -> DataFolder.lock(file))
        .isInstanceOf(StartupException.class)
        .hasMessageContainingAll("cannot write", file + " is not a folder");
    assertThatThrownBy(() -> DataFolder.lock(file.resolve("below")))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("cannot write");
    assertThat(file).hasContent("mine");
  }
}
