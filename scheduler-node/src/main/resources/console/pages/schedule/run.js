// One firing: each of its attempts, with its output.

import { get, pathOf } from "../../core/api.js";
import { html, nothing } from "../../core/html.js";
import { Query } from "../../core/live.js";
import { namespaceOf, shortName } from "../../core/names.js";
import { readPage } from "../../core/paging.js";
import { may } from "../../core/session.js";
import { constantText } from "../../core/words.js";
import { card, empty, facts, heading, loaded, notice } from "../../parts/boxes.js";
import { elapsedText, isOpen, outcomeBadge } from "../../parts/events.js";
import { badge, moment, nearMoment, pageOf } from "../../parts/values.js";
import { cancel } from "./actions.js";
import { trail } from "./page.js";

/** @typedef {import("../../core/api.js").Message} Message */

const PERIOD = 2000;
const MOST_ATTEMPTS = 1000;

/** @param {AbortSignal} left @param {string} name @param {string} id @returns {import("../index.js").Page} */
export function runPage(left, name, id) {
  const events = new Query(
    left,
    (signal) => readPage("events", "events", { name, runId: id, pageSize: MOST_ATTEMPTS }, signal),
    PERIOD,
  );
  // Only for its zone. A run outlives its schedule, and is then shown in the viewer's.
  const schedule = new Query(left, (signal) => get(pathOf("schedules", name), {}, signal));
  const title = `Run ${id.slice(0, 8)}`;
  const above = () =>
    html`${trail(name)} / <a href=${pageOf("schedules", name)}>${shortName(name)}</a>`;

  /** @param {{items: Message[]}} found Latest first. */
  function show({ items }) {
    const attempts = items.filter((event) => event.run);
    if (attempts.length === 0) {
      return html`${heading(title, { above: above() })}
        <div class="card">${empty("The history has no such run", "It may be older than the history's retention, or only just have fired.")}</div>`;
    }
    const zone = schedule.value?.timing.zone;
    const [{ run }] = attempts;
    const actions =
      isOpen(run) && may("editor", namespaceOf(name))
        ? html`<button @click=${() => cancel(name, run.id)}>Cancel run…</button>`
        : nothing;
    return html`${heading(title, { above: above(), below: outcomeBadge(attempts[0]), actions })}
      ${items.map(({ overdue }) => overdue && notice("warn", `Overdue: ${overdue.detail}`))}
      <div class="columns uneven">
        <div class="stack">${run.attempt > 0 ? attempts.map((event) => attemptCard(event, zone)) : unattempted(run)}</div>
        ${card("Firing", firingFacts(run, zone))}
      </div>`;
  }

  return { title: `${title} of ${name}`, view: () => loaded(events, show) };
}

/** @param {Message} run @param {string | undefined} zone */
function firingFacts(run, zone) {
  return facts([
    ["Due", nearMoment(run.dueTime, zone)],
    ["Time zone", zone],
    ["Fired", run.fireTime && `${elapsedText(run.dueTime, run.fireTime)} after it was due`],
    ["Cause", constantText(run.cause, "CAUSE")],
    ["Origin", run.origin],
    ["Next attempt", run.retryTime && nearMoment(run.retryTime, zone)],
    ["Revision", run.revision],
    ["Id", html`<code>${run.id}</code>`],
  ]);
}

/** @param {Message} run */
function unattempted({ state, message }) {
  const published = state === "RUN_STATE_PUBLISHED";
  return html`<div class="card">${empty("No attempts", published ? "A firing to a topic is done once it is published." : message)}</div>`;
}

/** @param {Message} event @param {string | undefined} zone */
function attemptCard(event, zone) {
  const { run } = event;
  const content = [
    facts([
      ["Worker", run.worker],
      ["Started", run.startTime && moment(run.startTime, zone)],
      ["Took", elapsedText(run.startTime, run.endTime)],
    ]),
    run.message ? html`<pre>${run.message}</pre>` : html`<p class="muted">No output.</p>`,
  ];
  return card(
    `Attempt ${run.attempt}`,
    content,
    run.state === "RUN_STATE_RETRYING"
      ? badge("warn", "Failed, to be retried")
      : outcomeBadge(event),
  );
}
