package com.example.reminders;

/** Tells a customer about an order. */
interface Mailer {
  /** A retry has the same key, by which a mail service can drop the second copy. */
  void remind(long order, String idempotencyKey);
}
