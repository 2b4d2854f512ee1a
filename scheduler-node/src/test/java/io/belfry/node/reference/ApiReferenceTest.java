package io.belfry.node.reference;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiReferenceTest {
  private static final String INTRODUCTION =
      """
      # The gRPC API

      With `belfry dev` running:

      ```sh
      grpcurl -plaintext 127.0.0.1:7420 list
      grpcurl -plaintext -d '{"schedule": {"name": "hello", "timing": {"expression": "every 1s"}, "handler": {"name": "echo"}}}' \\
        127.0.0.1:7420 belfry.v1.ScheduleService/CreateSchedule
      ```

      Everything here is in the package `belfry.v1`. Nodes also serve gRPC's health and reflection services.
      To generate a client, take the [proto files](../proto/src/main/protobuf/belfry/v1), which the archive has under `proto/`.
      """;

  @Test
  void thePageIsCurrent(@TempDir Path folder) throws IOException {
    // The descriptors in the generated classes have no comments.
    Path image = Buf.build(Buf.PROTO, folder);
    List<FileDescriptorProto> files =
        FileDescriptorSet.parseFrom(Files.readAllBytes(image)).getFileList().stream()
            .filter(file -> file.getPackage().equals(ApiPage.PACKAGE))
            .sorted(Comparator.comparing(FileDescriptorProto::getName))
            .toList();

    var page = new StringBuilder(INTRODUCTION).append("\n## Services\n");
    files.forEach(file -> page.append(ApiPage.services(file)));
    for (var file : files) {
      page.append("\n## ").append(file.getName()).append('\n').append(ApiPage.types(file));
    }

    Generated.assertPage("api.md", page.toString());
  }
}
