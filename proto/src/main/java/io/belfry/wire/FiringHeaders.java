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

  /** {@code triggered}. Absent from a scheduled firing. */
  public static final String CAUSE = "ce_cause";

  /** {@code false} if the calendar denies the time and the policy is to flag. Otherwise absent. */
  public static final String CONFORMS = "ce_conforms";

  /** On a queue only: the handler's name. */
  public static final String HANDLER = "ce_handler";

  /** On a queue only: the attempt's number, from 1. */
  public static final String ATTEMPT = "ce_attempt";

  /** On a queue only: the inbox partition that takes reports on this run. */
  public static final String SHARD = "ce_shard";

  private FiringHeaders() {}
}
