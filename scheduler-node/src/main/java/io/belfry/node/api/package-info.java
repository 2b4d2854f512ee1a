/** The gRPC server, the routing of commands to owners, and the HTTP endpoints. */
@NullMarked
package io.belfry.node.api;

import org.jspecify.annotations.NullMarked;
