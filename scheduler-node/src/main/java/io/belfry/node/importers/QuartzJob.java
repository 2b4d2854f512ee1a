package io.belfry.node.importers;

/** A row of Quartz's JOB_DETAILS. */
record QuartzJob(
    QuartzKey key,
    String description,
    String className,
    boolean nonConcurrent,
    boolean updatesData,
    boolean requestsRecovery,
    JobData data) {}
