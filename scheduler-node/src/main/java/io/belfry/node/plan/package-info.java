/** What a cluster needs of a Kafka that others run, and the test of a real Kafka against that. */
@NullMarked
package io.belfry.node.plan;

import org.jspecify.annotations.NullMarked;
