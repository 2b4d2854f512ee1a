/**
 * The worker SDK; start at {@link io.belfry.client.worker.Worker}.
 *
 * <p>{@code Runner} runs handlers and knows no transport. {@code KafkaTransport} feeds it: {@code
 * QueueReader} brings attempts, {@code StopReader} brings stops, and {@code Reporter} takes starts
 * and outcomes back.
 */
@NullMarked
package io.belfry.client.worker;

import org.jspecify.annotations.NullMarked;
