package io.belfry.node.cli;

import io.belfry.node.cli.output.Terminal;
import io.grpc.netty.shaded.io.netty.util.internal.logging.InternalLoggerFactory;
import io.grpc.netty.shaded.io.netty.util.internal.logging.JdkLoggerFactory;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.logging.LogManager;

/** The entry point of {@code belfry}. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    // gRPC and Netty say nothing, and start no logging library, until a server calls Logging.
    LogManager.getLogManager().reset();
    InternalLoggerFactory.setDefaultFactory(JdkLoggerFactory.INSTANCE);

    var terminal = new Terminal(new FileOutputStream(FileDescriptor.out), System.err);
    System.exit(new Cli(System.getenv(), terminal).run(arguments).number);
  }
}
