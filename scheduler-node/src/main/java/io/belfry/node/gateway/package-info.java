/**
 * Serves workers that speak gRPC alone. {@code Gateway} admits each {@code Session} to the {@code
 * Pool} of the workers that have the same queue and handlers; a pool is one member of the queue's
 * consumer group, by way of the worker SDK's own Kafka transport.
 */
@NullMarked
package io.belfry.node.gateway;

import org.jspecify.annotations.NullMarked;
