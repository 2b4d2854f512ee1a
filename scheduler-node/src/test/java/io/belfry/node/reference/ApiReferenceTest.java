package io.belfry.node.reference;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.AnnotationsProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.ExtensionRegistry;
import io.belfry.node.http.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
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

      Everything here is in the package `belfry.v1`. Nodes also serve gRPC's health and reflection services, and these methods as [JSON over HTTP](http.md).
      To generate a client, take the [proto files](../proto/src/main/protobuf/belfry/v1), which the archive has under `proto/`.
      """;

  /** The public API's, by name. The descriptors in the generated classes have no comments. */
  private static List<FileDescriptor> files;

  @BeforeAll
  static void compile(@TempDir Path folder) throws IOException, DescriptorValidationException {
    var options = ExtensionRegistry.newInstance();
    options.add(AnnotationsProto.http);
    byte[] image = Files.readAllBytes(Buf.build(Buf.PROTO, folder));
    var byName = new TreeMap<String, FileDescriptor>();
    for (var file : FileDescriptorSet.parseFrom(image, options).getFileList()) {
      var imports = file.getDependencyList().stream().map(byName::get);
      byName.put(
          file.getName(), FileDescriptor.buildFrom(file, imports.toArray(FileDescriptor[]::new)));
    }
    files =
        byName.values().stream().filter(file -> file.getPackage().equals(ApiPage.PACKAGE)).toList();
  }

  @Test
  void thePageIsCurrent() throws IOException {
    var page = new StringBuilder(INTRODUCTION).append("\n## Services\n");
    files.forEach(file -> page.append(ApiPage.services(file)));
    for (var file : files) {
      page.append("\n## ").append(file.getName()).append('\n');
      page.append(ApiPage.types(file.toProto()));
    }

    Generated.assertPage("api.md", page.toString());
  }

  @Test
  void theOpenApiDocumentIsCurrent() throws IOException {
    Generated.assertFile(Path.of("src", "main", "resources", "openapi.json"), OpenApi.of(files));
  }

  @Test
  void everyMethodThatTakesOneRequestHasAUrl() {
    assertThat(files)
        .flatMap(FileDescriptor::getServices)
        .flatMap(service -> service.getMethods())
        .filteredOn(method -> !method.isClientStreaming())
        .isNotEmpty()
        .allSatisfy(
            method ->
                assertThat(Route.of(method).map(Route::template).orElse("no google.api.http"))
                    .as(method.getName())
                    .startsWith("/v1/")
                    .doesNotContain("="));
  }
}
