/** Turns the jobs of cron, Kubernetes and Quartz into schedules that mean the same. */
@NullMarked
package io.belfry.node.importers;

import org.jspecify.annotations.NullMarked;
