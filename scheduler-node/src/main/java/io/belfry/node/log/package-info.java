/** Kafka as the store: topics, transactions and tails. */
@NullMarked
package io.belfry.node.log;

import org.jspecify.annotations.NullMarked;
