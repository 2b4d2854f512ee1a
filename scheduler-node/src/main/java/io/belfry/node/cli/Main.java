package io.belfry.node.cli;

import io.belfry.node.cli.output.Terminal;
import io.grpc.netty.shaded.io.netty.util.internal.logging.InternalLoggerFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.Map;
import java.util.Set;
import java.util.logging.LogManager;

/** The entry point of {@code belfry}. */
public final class Main {
  private static final Set<String> SERVERS = Set.of("dev", "node", "worker");

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(run(System.getenv(), arguments).number);
  }

  static ExitCode run(Map<String, String> environment, String... arguments) {
    // gRPC and Netty say nothing, and start no logging library, until a server calls Logging.
    LogManager.getLogManager().reset();
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);
    // Options are read as text, so picocli need not load these types to convert to them.
    System.setProperty("picocli.converters.excludes", "java.*");

    var terminal = new Terminal(new FileOutputStream(FileDescriptor.out), System.err);
    var cli = new Cli(environment, terminal);
    if (arguments.length > 0 && SERVERS.contains(arguments[0])) {
      return cli.run(arguments);
    }
    try (var unused = BriefChannels.install()) {
      return cli.run(arguments);
    }
  }
}
