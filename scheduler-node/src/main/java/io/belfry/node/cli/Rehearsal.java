package io.belfry.node.cli;

import com.google.common.net.HostAndPort;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.belfry.client.Belfry;
import io.belfry.v1.Schedule;
import io.belfry.wire.Millis;
import io.grpc.HandlerRegistry;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs common commands against a stand-in for a node, so that the launcher can put the classes that
 * they load in a class-data archive. It writes to its working folder.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "next @daily --zone Europe/Zurich",
          "create a --when @daily --handler echo --label a=b",
          "update a --payload text",
          "get a",
          "get a --output json --config settings.yaml",
          "list",
          "diff -f apply.yaml",
          "pause a",
          "trigger a",
          "history a",
          "why a",
          "cluster",
          "delete a",
          "--help");

  private Rehearsal() {}

  public static void main(String[] arguments) throws IOException {
    Files.writeString(Path.of("settings.yaml"), "actor: rehearsal\n");
    Files.writeString(Path.of("apply.yaml"), "schedules: [{name: a, when: every 1h, topic: t}]\n");
    // The first command comes before the server, to set Netty up as a real command finds it.
    boolean allRan = Main.run(Map.of(), "--version") == ExitCode.OK;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    Server node =
        NettyServerBuilder.forAddress(new InetSocketAddress(loopback, 0))
            .fallbackHandlerRegistry(new StandIn())
            .build()
            .start();
    var environment =
        Map.of(
            Invocation.SERVER.variable(),
            HostAndPort.fromParts(loopback.getHostAddress(), node.getPort()).toString());
    for (String command : COMMANDS) {
      allRan &= Main.run(environment, command.split(" ", -1)) == ExitCode.OK;
    }
    // The stand-in speaks no TLS, but a handshake that fails loads much of what one needs.
    Main.run(environment, "get", "a", "--tls");
    System.exit(allRan ? 0 : 1);
  }

  /** Answers with a schedule where one is due, and otherwise with an empty message. */
  private static final class StandIn extends HandlerRegistry {
    @Override
    public ServerMethodDefinition<?, ?> lookupMethod(String name, @Nullable String authority) {
      var anyMessage = ProtoUtils.<Message>marshaller(Empty.getDefaultInstance());
      Message answer =
          name.matches(".*/(Create|Get|Update|Pause|Delete)Schedule")
              ? schedule()
              : Empty.getDefaultInstance();
      return ServerMethodDefinition.create(
          MethodDescriptor.newBuilder(anyMessage, anyMessage)
              .setType(MethodType.UNARY)
              .setFullMethodName(name)
              .build(),
          ServerCalls.asyncUnaryCall(
              (request, response) -> {
                response.onNext(answer);
                response.onCompleted();
              }));
    }

    private static Schedule schedule() {
      var schedule =
          Belfry.schedule("default/a")
              .when("@daily")
              .zone("Europe/Zurich")
              .handler("echo")
              .payload("text")
              .label("a", "b")
              .maxAttempts(3)
              .build()
              .toBuilder();
      schedule.getStatusBuilder().addNextTimes(Millis.toTimestamp(System.currentTimeMillis()));
      return schedule.build();
    }
  }
}
