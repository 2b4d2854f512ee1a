package io.belfry.wire;

/** The headers of a firing: a CloudEvent in binary mode. Values are UTF-8; times are RFC 3339. */
public final class FiringHeaders {
  /** Starts every header of ours, and none of a user's. */
  public static final String PREFIX = "ce_";

  public static final String SPEC_VERSION = "ce_specversion";
  public static final String ID = "ce_id";
  public static final String SOURCE = "ce_source";
  public static final String TYPE = "ce_type";

  /** The schedule's full name, as in the record's key. */
  public static final String SUBJECT = "ce_subject";

  /** The due time. */
  public static final String TIME = "ce_time";

  public static final String REVISION = "ce_revision";
  public static final String ZONE = "ce_zone";

  /** The time before calendar and jitter. */
  public static final String NOMINAL_TIME = "ce_nominaltime";

  /** The nominal time before this one. Absent from a first firing and from a trigger. */
  public static final String PREVIOUS_TIME = "ce_previoustime";

  /** {@code triggered}, {@code backfill}, {@code follow-up} or {@code redrive}. Else absent. */
  public static final String CAUSE = "ce_cause";

  /** {@code false} if the calendar denies the time and the policy is to flag. Otherwise absent. */
  public static final String CONFORMS = "ce_conforms";

  /** Who triggered it, or the id of the parent run, backfill or dead letter. Else absent. */
  public static final String ORIGIN = "ce_origin";

  /** The W3C trace context of the request that led to it, if that had one. */
  public static final String TRACE_PARENT = "ce_traceparent";

  /**
   * On a queue only: {@code true} if the start must be reported, and answered, before it is made.
   */
  public static final String CLAIM = "ce_claim";

  /** On a queue only: the handler's name. */
  public static final String HANDLER = "ce_handler";

  /** On a queue only: the attempt's number, from 1. */
  public static final String ATTEMPT = "ce_attempt";

  /** On a queue only: the inbox partition that takes reports on this run. */
  public static final String SHARD = "ce_shard";

  private FiringHeaders() {}
}
