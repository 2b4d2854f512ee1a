/** A real Kafka and a real ZooKeeper inside this process, on loopback. */
@NullMarked
package io.belfry.node.dev;

import org.jspecify.annotations.NullMarked;
