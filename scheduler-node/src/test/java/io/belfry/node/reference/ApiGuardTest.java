package io.belfry.node.reference;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The API and the stored records keep buf's rules, and change only by adding. */
class ApiGuardTest {
  /** The messages as last accepted. It is committed, so that a clone needs no history. */
  private static final Path BASELINE = Buf.PROTO.resolve("baseline.binpb");

  @TempDir static Path images;
  @TempDir Path copy;

  @BeforeAll
  static void acceptAdditionsIfTold() throws IOException {
    if (Generated.REWRITE) {
      if (Files.exists(BASELINE)) {
        breaking(Buf.PROTO).passed("a breaking change is not accepted");
      }
      Buf.run(Buf.PROTO, "build", "--exclude-source-info", "-o", BASELINE.toString())
          .passed("buf build failed");
    }
  }

  @Test
  void theProtoFilesKeepTheRules() throws IOException {
    Buf.run(Buf.PROTO, "lint").passed("buf lint failed");
  }

  @Test
  void nothingInTheBaselineIsBroken() throws IOException {
    breaking(Buf.PROTO).passed("this breaks clients or stored records");
  }

  @Test
  void everythingIsInTheBaseline() throws IOException {
    additions(Buf.PROTO).passed("proto/baseline.binpb " + Generated.ADVICE);
  }

  @Test
  void aBadNameIsFound() throws IOException {
    plant("v1/schedule.proto", "bytes payload = 5;", "bytes payLoad = 5;");
    Buf.run(copy, "lint").found("should be lower_snake_case");
  }

  @Test
  void aChangedTypeInTheApiIsFound() throws IOException {
    plant("v1/schedule.proto", "bytes payload = 5;", "int32 payload = 5;");
    breaking(copy).found("changed type");
  }

  @Test
  void aRenumberedFieldOfAStoredRecordIsFound() throws IOException {
    plant("internal/v1/state.proto", " = 2;", " = 999;");
    breaking(copy).found("was deleted");
  }

  @Test
  void anAddedFieldBreaksNothingButMustEnterTheBaseline() throws IOException {
    plant("v1/schedule.proto", "bytes payload = 5;", "bytes payload = 5; bool extra = 999;");
    breaking(copy).passed("an addition was refused");
    additions(copy).found("extra");
  }

  private static Buf breaking(Path folder) throws IOException {
    return compare(Buf.build(folder, images), BASELINE);
  }

  /** Seen backwards, an addition is a deletion. */
  private static Buf additions(Path folder) throws IOException {
    return compare(BASELINE, Buf.build(folder, images));
  }

  private static Buf compare(Path image, Path older) throws IOException {
    return Buf.run(Buf.PROTO, "breaking", image.toString(), "--against", older.toString());
  }

  /** Copies the proto files, with the first match in one of them replaced. */
  private void plant(String name, String text, String replacement) throws IOException {
    Files.copy(Buf.PROTO.resolve("buf.yaml"), copy.resolve("buf.yaml"));
    try (var files = Files.walk(Buf.PROTO.resolve("src"))) {
      for (Path file : files.filter(path -> path.toString().endsWith(".proto")).toList()) {
        Path target = copy.resolve(Buf.PROTO.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }
    Path file = copy.resolve("src/main/protobuf/belfry").resolve(name);
    assertThat(file).content().contains(text);
    Files.writeString(file, Files.readString(file).replaceFirst(text, replacement));
  }
}
