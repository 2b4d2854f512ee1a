// A schedule's definition, to read.

import { html, nothing } from "../../core/html.js";
import { payloadBytes, payloadText } from "../../core/payload.js";
import { link } from "../../core/routes.js";
import { durationMillis, durationText } from "../../core/time.js";
import { constantText, counted, countText } from "../../core/words.js";
import { card, facts } from "../../parts/boxes.js";
import { chips, moment, neighbourLink } from "../../parts/values.js";

/** @typedef {import("../../core/api.js").Message} Message */

/** Empty for none, and for 0. @param {string | undefined} duration */
const lasting = (duration) =>
  durationMillis(duration) ? durationText(durationMillis(duration)) : "";

/** @param {string} constant @param {string} prefix */
const chosen = (constant, prefix) =>
  constant.endsWith("_UNSPECIFIED") ? "" : constantText(constant, prefix);

/** @param {Message} schedule */
export function definition(schedule) {
  const { name, timing, handler, status } = schedule;
  const { zone } = timing;
  const denied = (chosen(timing.onDenied, "DENIED_POLICY") || "Skip").toLowerCase();
  return card("Definition", [
    facts([
      ["When", html`<code>${timing.expression}</code>`],
      ["Dialect", chosen(timing.dialect, "DIALECT")],
      ["Time zone", zone],
      ["Starts", timing.startTime && moment(timing.startTime, zone)],
      ["Ends", timing.endTime && moment(timing.endTime, zone)],
      ["At most", timing.count > 0 && counted(timing.count, "firing")],
      ["Jitter", lasting(timing.jitter)],
      [
        "Calendar",
        timing.calendar &&
          html`${neighbourLink("calendars", name, timing.calendar)}; if denied, ${denied}`,
      ],
      [
        "Handler",
        handler && html`${handler.name} on queue ${neighbourLink("queues", name, handler.queue)}`,
      ],
      ["Topic", schedule.topic],
      ...policyFacts(schedule),
      ["Open runs", status.openRuns > 0 && countText(status.openRuns)],
      ["Waiting", status.waitingFirings > 0 && counted(status.waitingFirings, "firing")],
      ["Backfills", status.backfills.length > 0 && `${status.backfills.length} under way`],
      [
        "Dead letters",
        status.deadLetters > 0 &&
          html`<a href=${link("dead-letters", { schedule: name })}>${countText(status.deadLetters)}</a>`,
      ],
      ["Labels", chips(schedule.labels)],
      ["Headers", chips(schedule.headers)],
      ["Applied in set", schedule.appliedSet],
      ["Revision", schedule.revision],
    ]),
    payload(schedule.payload),
  ]);
}

/** @param {Message} schedule @returns {[string, import("../../core/html.js").Content][]} */
function policyFacts({ name, handler, status: { effectivePolicies: policies } }) {
  if (!policies) return [];
  const followUps = (/** @type {string[]} */ names) =>
    names.length > 0 &&
    html`<span class="row">${names.map((each) => neighbourLink("schedules", name, each))}</span>`;
  return [
    ["If missed", MISSED[policies.missed]],
    ["On overlap", handler && chosen(policies.overlap, "OVERLAP_POLICY")],
    [
      "Most attempts",
      handler && `${policies.maxAttempts}${policies.atMostOnce ? ", never started twice" : ""}`,
    ],
    ["Timeout", handler && lasting(policies.timeout)],
    [
      "Pauses after",
      policies.pauseAfterFailures > 0 &&
        `${counted(policies.pauseAfterFailures, "failure")} in a row`,
    ],
    ["Succeed within", lasting(policies.succeedBy)],
    ["On success", followUps(policies.onSuccess)],
    ["On failure", followUps(policies.onFailure)],
    ["If permitted", followUps(policies.onConforming)],
    ["If denied", followUps(policies.onNonconforming)],
  ];
}

/** @type {Record<string, string>} */
export const MISSED = {
  MISSED_POLICY_ALL: "Fire all, in order",
  MISSED_POLICY_LATEST: "Fire only the latest",
  MISSED_POLICY_SKIP: "Skip them",
};

/** @param {string} bytes */
function payload(bytes) {
  if (!bytes) return nothing;
  const text = payloadText(bytes);
  return html`<div class="stack tight">
    <h3>Payload <small>${counted(payloadBytes(bytes).length, "byte")}${text === undefined ? ", in base64" : ""}</small></h3>
    <pre>${text ?? bytes}</pre>
  </div>`;
}
