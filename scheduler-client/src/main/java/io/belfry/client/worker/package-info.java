/**
 * The worker SDK; start at {@link io.belfry.client.worker.Worker}.
 *
 * <p>{@code Dispatcher} decides what starts, stops and is reported, and knows no transport. {@code
 * HandlerThreads} makes its attempts. One of two transports feeds it. In {@code KafkaTransport},
 * {@code QueueReader} brings attempts, {@code StopReader} brings stops and starts, and {@code
 * Reporter} takes the news back. {@code GrpcTransport} does all three over one stream to a node,
 * where a {@code Relay} has a dispatcher on Kafka, with {@code RemoteWorker}s in place of threads.
 */
@NullMarked
package io.belfry.client.worker;

import org.jspecify.annotations.NullMarked;
