// The editor's fields, section by section.

import { html, nothing } from "../../core/html.js";
import { viewerZone } from "../../core/time.js";
import { card, notice } from "../../parts/boxes.js";
import {
  checkField,
  linesField,
  pairsField,
  selectField,
  strip,
  textField,
  timeField,
  zoneField,
} from "../../parts/fields.js";
import { MISSED } from "../schedule/definition.js";

/** @typedef {import("../../core/form.js").Form} Form */
/** @typedef {import("../../core/html.js").Content} Content */
/** @typedef {import("../../parts/fields.js").Options} Options */

/** @type {Options} */
const TARGETS = [
  ["handler", "Run a handler"],
  ["topic", "Publish to a Kafka topic"],
];
/** @type {Options} */
const DENIED = [
  ["", "Skip it"],
  ["DENIED_POLICY_NEXT", "Move it to the next permitted day"],
  ["DENIED_POLICY_PREVIOUS", "Move it to the previous permitted day"],
  ["DENIED_POLICY_FLAG", "Fire it, marked as not conforming"],
];
/** @type {Options} */
const GAPS = [
  ["", "Default"],
  ["GAP_POLICY_SHIFT", "Fire right after the change"],
  ["GAP_POLICY_SKIP", "Do not fire"],
];
/** @type {Options} */
const REPEATS = [
  ["", "Default"],
  ["REPEAT_POLICY_FIRST", "Fire the first time"],
  ["REPEAT_POLICY_LAST", "Fire the second time"],
  ["REPEAT_POLICY_TWICE", "Fire both times"],
];
/** @type {Options} */
const OVERLAPS = [
  ["", "Skip the new one"],
  ["OVERLAP_POLICY_ALLOW", "Run both at once"],
  ["OVERLAP_POLICY_BUFFER_ONE", "Let one wait"],
  ["OVERLAP_POLICY_BUFFER_ALL", "Let all wait"],
  ["OVERLAP_POLICY_REPLACE", "Stop the old one"],
];

/** The options, with the default under its own name if the schedule spells it out. @param {Options} options @param {string} constant @param {string} chosen @returns {Options} */
const spelledOut = ([[, text], ...others], constant, chosen) => [
  [chosen === constant ? constant : "", text],
  ...others,
];

/** @param {string} title @param {string} summary @param {Content} content */
function folded(title, summary, content) {
  return html`<details class="card">
    <summary><h2>${title}</h2><small>${summary}</small></summary>
    <div class="body">${content}</div>
  </details>`;
}

/** @param {Form} form @param {Content} when @param {string[]} calendars */
export function whenSection(form, when, calendars) {
  const mine = () => form.set("timing.zone", viewerZone);
  const zoneHint =
    form.values["timing.zone"] !== viewerZone &&
    html`<button type="button" class="link" @click=${mine}>Use mine, ${viewerZone}</button>`;
  const denied = spelledOut(DENIED, "DENIED_POLICY_SKIP", form.initial["timing.onDenied"]);
  return card("When", [
    when,
    html`<div class="fields">
      ${zoneField(form, "timing.zone", zoneHint)}
      ${selectField(form, "timing.calendar", "Calendar", [["", "None"], ...calendars.map((name) => [name, name])], "Denies holidays or hours.")}
      ${form.values["timing.calendar"] ? selectField(form, "timing.onDenied", "If it denies a firing", denied) : nothing}
    </div>`,
  ]);
}

/** @param {Form} form */
export function targetSection(form) {
  const replace = html`<button type="button" class="small" @click=${() => form.set("payload", "")}>Replace it</button>`;
  const handler = () => html`<div class="fields">
    ${textField(form, "handler.name", "Handler", { required: true, hint: html`As a worker names it, such as <code>echo</code>.` })}
    ${textField(form, "handler.queue", "Queue", { placeholder: "default" })}
  </div>`;
  return card("What it does", [
    strip("Target", TARGETS, form.values.target, (target) => form.set("target", target)),
    form.values.target === "handler"
      ? handler()
      : textField(form, "topic", "Topic", { required: true }),
    form.values.payload === null
      ? notice(
          "idle",
          html`<div class="row apart">The payload is binary or has carriage returns, so it stays as it is.${replace}</div>`,
        )
      : linesField(form, "payload", "Payload", {
          hint: "Optional. Each firing carries it, untouched.",
        }),
    pairsField(form, "labels", "label", "For finding schedules, and pausing them together."),
  ]);
}

/** @param {Form} form */
export function boundsSection(form) {
  return folded(
    "Bounds and clock changes",
    "Start, end, count, jitter",
    html`<div class="fields">
        ${timeField(form, "timing.startTime", "Start", { hint: "In the schedule's zone. Intervals count from here." })}
        ${timeField(form, "timing.endTime", "End")}
        ${textField(form, "timing.count", "Most firings", { type: "number", placeholder: "No limit" })}
        ${textField(form, "timing.jitter", "Jitter", { placeholder: "None", hint: "Delays each firing by up to this, such as 5m." })}
        ${selectField(form, "timing.gap", "If clocks skip its time", GAPS)}
        ${selectField(form, "timing.repeat", "If clocks repeat its time", REPEATS)}
      </div>
      ${checkField(form, "timing.immediately", "Also fire once at creation")}`,
  );
}

/** @param {Form} form */
export function policySection(form) {
  const overlaps = spelledOut(OVERLAPS, "OVERLAP_POLICY_SKIP", form.initial["policies.overlap"]);
  const forHandler = () => html`<div class="fields">
      ${selectField(form, "policies.overlap", "If a run is still open", overlaps)}
      ${textField(form, "policies.timeout", "Timeout of an attempt", { placeholder: "24h", hint: "0 is no limit." })}
      ${textField(form, "policies.maxAttempts", "Most attempts", { type: "number", placeholder: form.values["policies.atMostOnce"] ? "1" : "5" })}
      ${textField(form, "policies.pauseAfterFailures", "Pause after failures in a row", { type: "number", placeholder: "Never" })}
      ${textField(form, "policies.retryDelay", "First retry after", { placeholder: "1s" })}
      ${textField(form, "policies.maxRetryDelay", "Longest wait for a retry", { placeholder: "10m" })}
    </div>
    ${checkField(form, "policies.atMostOnce", "Never start a firing twice, even if its worker is lost")}`;
  return folded("Missed times and retries", "Outages, overlap, attempts", [
    html`<div class="fields">
      ${selectField(form, "policies.missed", "If times are missed", [["", "Default for the target"], ...Object.entries(MISSED)])}
      ${textField(form, "policies.missedAfter", "Missed if later than", { placeholder: "1m" })}
      ${textField(form, "policies.catchUpWindow", "Skip if older than", { placeholder: "No limit" })}
      ${textField(form, "policies.succeedBy", "Overdue unless it succeeds within", { placeholder: "Never overdue" })}
    </div>`,
    form.values.target === "handler" ? forHandler() : nothing,
  ]);
}

/** @param {Form} form */
export function extrasSection(form) {
  const followUp = (/** @type {string} */ key, /** @type {string} */ label) =>
    textField(form, `policies.${key}`, label, { placeholder: "Schedules, with commas" });
  return folded("Follow-ups and headers", "Other schedules to trigger, clean-up", [
    html`<div class="fields">
      ${form.values.target === "handler" ? [followUp("onSuccess", "On success, trigger"), followUp("onFailure", "On failure, trigger")] : nothing}
      ${form.values["timing.calendar"] ? [followUp("onConforming", "After a permitted firing, trigger"), followUp("onNonconforming", "After a denied firing, trigger")] : nothing}
      ${textField(form, "keepCompleted", "Keep once completed for", { placeholder: "7d" })}
    </div>`,
    pairsField(form, "headers", "header", "Kafka headers on each firing."),
  ]);
}
