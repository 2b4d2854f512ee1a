// What has been typed into a form, and what is wrong with it.

import { ApiError } from "./api.js";
import { redraw, redrawAndFocus } from "./screen.js";

/** @typedef {Record<string, any>} Values By the API's field paths, such as `timing.startTime`. */

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Refuses a value before it is sent, in the form that the node's refusals have.
 * @param {string} field
 * @param {string} description
 */
export function invalid(field, description) {
  const details = [{ fieldViolations: [{ field, description }] }];
  return new ApiError({ status: "INVALID_ARGUMENT", message: description, details });
}

/** `timing.startTime` for `schedule.timing.start_time`, and `deny` for `deny[2]`. @param {string} field */
function keyOf(field) {
  return field
    .replace(/^(schedule|calendar|queue)\.|\[.*/g, "")
    .replace(/_(.)/g, (_, first) => first.toUpperCase());
}

export class Form {
  /** @type {ApiError | undefined} Why the last submission failed. */
  failure;
  /** @type {() => ApiError | undefined} An error that is found as the user types. */
  check = () => undefined;
  /** @type {(key: string) => void} */
  onChange = () => {};
  busy = false;

  /** @param {Values} values Replace a list to change it. */
  constructor(values) {
    this.initial = values;
    this.values = { ...values };
  }

  /** @param {string} key @param {unknown} value */
  set(key, value) {
    this.values[key] = value;
    if (this.failure?.status !== "ABORTED") this.failure = undefined;
    this.onChange(key);
    redraw();
  }

  changedKeys() {
    return Object.keys(this.values).filter((key) => !same(this.values[key], this.initial[key]));
  }

  markSaved() {
    this.initial = { ...this.values };
  }

  /** Starts again from newer values, and keeps the user's own changes. @param {Values} values */
  rebase(values) {
    const own = this.changedKeys().map((key) => [key, this.values[key]]);
    this.initial = values;
    this.values = { ...values, ...Object.fromEntries(own) };
    this.failure = undefined;
    redraw();
  }

  /** @param {string} key @returns {string | undefined} */
  errorAt(key) {
    if (key === "name" && this.failure?.status === "ALREADY_EXISTS") return this.failure.message;
    const violations = [this.failure, this.check()].flatMap((error) => error?.violations ?? []);
    return violations.find(({ field }) => keyOf(field) === key)?.description;
  }

  /**
   * Runs the action, one at a time. If it fails, the keyboard goes to the field at fault.
   * @param {() => Promise<unknown>} action
   */
  async submit(action) {
    if (this.busy) return;
    this.busy = true;
    this.failure = undefined;
    redraw();
    try {
      await action();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.failure = error;
      redrawAndFocus("[aria-invalid=true]");
    } finally {
      this.busy = false;
      redraw();
    }
  }
}
