// The history's events in words: firings, skips and changes.

import { html } from "../core/html.js";
import { measuredText, millis } from "../core/time.js";
import { capitalised, constantText, counted, countText } from "../core/words.js";
import { badge, pageOf } from "./values.js";

/** @typedef {import("../core/api.js").Message} Message */

/** @type {Record<string, import("./boxes.js").Tone>} */
const RUN_TONES = {
  Published: "good",
  Succeeded: "good",
  Failed: "bad",
  Unknown: "bad",
  Retrying: "warn",
  Waiting: "busy",
  Queued: "busy",
  Running: "busy",
};

/** @type {Record<string, string>} */
const SKIP_REASONS = {
  SKIP_REASON_PAUSED: "The schedule was paused",
  SKIP_REASON_DELETED: "The schedule was deleted",
  SKIP_REASON_CALENDAR: "Denied by the calendar",
  SKIP_REASON_REQUESTED: "Skipped on request",
  SKIP_REASON_MISSED: "Missed, and not made up",
  SKIP_REASON_OVERLAP: "An earlier run was still open",
  SKIP_REASON_BUFFER_FULL: "Too many firings were waiting",
};

/** @param {Message} event A run or a skip. */
export function outcome({ run, skip }) {
  if (skip) {
    const many = Number(skip.count) > 1 ? ` ${countText(skip.count)}${skip.more ? "+" : ""}` : "";
    return { tone: /** @type {const} */ ("idle"), text: `Skipped${many}` };
  }
  const text = constantText(run.state, "RUN_STATE");
  return { tone: RUN_TONES[text] ?? "idle", text };
}

/** @param {Message} event */
export function outcomeBadge(event) {
  const { tone, text } = outcome(event);
  return badge(tone, text);
}

/** @param {Message} run */
export const isOpen = (run) => /_(WAITING|QUEUED|RUNNING|RETRYING)$/.test(run.state);

/** @param {Message} event @returns {string} */
export const dueTime = ({ run, skip }) => run?.dueTime ?? skip.firstDueTime;

/** Stays the same as a run moves on, or a skip grows. @param {Message} event */
export const eventKey = ({ run, skip }) =>
  run?.id ?? `${skip.firstDueTime} ${skip.reason} ${skip.cause}`;

/** @param {Message} event A run. */
export const runPage = (event) => pageOf("schedules", event.schedule, `/runs/${event.run.id}`);

/** @param {Message} event A run. */
export const runLink = (event) =>
  html`<a class="mono" href=${runPage(event)}>${event.run.id.slice(0, 8)}</a>`;

/** Why, with run ids as short as the console shows them. @param {Message} skip */
export function skipText(skip) {
  const detail = skip.detail.replace(/\b([0-9a-f]{8})[0-9a-f]{24}\b/g, "$1");
  return (
    capitalised(detail) || (SKIP_REASONS[skip.reason] ?? constantText(skip.reason, "SKIP_REASON"))
  );
}

/** What is unusual about a run, such as `Triggered · 3 attempts`. @param {Message} run */
export function runRemarks(run) {
  const cause = run.cause !== "CAUSE_SCHEDULED" && constantText(run.cause, "CAUSE");
  return [cause, run.attempt > 1 && counted(run.attempt, "attempt")].filter(Boolean).join(" · ");
}

/** @param {string | undefined} from @param {string | undefined} to */
export const elapsedText = (from, to) =>
  from && to ? measuredText(millis(to) - millis(from)) : "";
