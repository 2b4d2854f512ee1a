/** The Java client of the gRPC API. Start at {@link io.belfry.client.Belfry}. */
@NullMarked
package io.belfry.client;

import org.jspecify.annotations.NullMarked;
