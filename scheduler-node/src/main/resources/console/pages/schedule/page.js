// One schedule: why it did what it did, its runs and skips, what is coming, and its definition.

import { get, pathOf } from "../../core/api.js";
import { html, nothing } from "../../core/html.js";
import { Query } from "../../core/live.js";
import { namespaceOf, shortName } from "../../core/names.js";
import { Pages } from "../../core/paging.js";
import { link } from "../../core/routes.js";
import { relativeText, viewerZone } from "../../core/time.js";
import { capitalised, constantText } from "../../core/words.js";
import {
  card,
  empty,
  heading,
  loaded,
  notice,
  pager,
  panel,
  staleNotice,
  table,
} from "../../parts/boxes.js";
import { timeline } from "../../parts/charts.js";
import {
  dueTime,
  elapsedText,
  eventKey,
  outcomeBadge,
  runLink,
  runRemarks,
  skipText,
} from "../../parts/events.js";
import { MonthView } from "../../parts/month.js";
import { moment, stateBadge } from "../../parts/values.js";
import { scheduleActions, upkeepActions } from "./actions.js";
import { definition } from "./definition.js";
import { whyCard } from "./why.js";

/** @typedef {import("../../core/api.js").Message} Message */

const PERIOD = 2000;
const SLOW_PERIOD = 10_000;

/** @param {AbortSignal} left @param {string} name @returns {import("../index.js").Page} */
export function schedulePage(left, name) {
  const path = pathOf("schedules", name);
  const schedule = new Query(left, (signal) => get(path, {}, signal), PERIOD);
  const runs = new Pages(left, `${path}/runs`, "events", () => ({ pageSize: 20 }), PERIOD);
  const changes = new Query(
    left,
    (signal) => get("events", { name, kinds: "EVENT_KIND_CHANGE", pageSize: 5 }, signal),
    SLOW_PERIOD,
  );
  const month = new MonthView(left, () => ({ name }), PERIOD);
  const why = whyCard(left, name, PERIOD);

  /** @param {string} zone */
  function history(zone) {
    const some = (/** @type {Message[]} */ events) =>
      html`<div class="body">${timeline(events, zone)}</div>${runTable(events, zone)}`;
    const content = loaded(runs, ({ items }) =>
      items.length
        ? some(items)
        : empty("It has not fired yet", "Each firing and each skip will show here."),
    );
    return html`${why(zone)}
      <div class="moving">${panel("Runs and skips", [content, pager(runs, ["Newer", "Older"])], html`<small>Times in ${zone}</small>`)}</div>
      ${changes.value?.events.length ? panel("Latest changes", changeTable(changes.value.events, zone)) : nothing}`;
  }

  /** @param {Message} current */
  function existing(current) {
    const { status, timing } = current;
    const below = [
      stateBadge(current),
      capitalised(month.query.value?.description ?? timing.expression),
    ];
    const coming =
      status.state === "SCHEDULE_STATE_PAUSED" ? "Coming times, once resumed" : "Coming times";
    return html`${heading(shortName(name), { above: trail(name), below, actions: scheduleActions(current) })} ${standing(status)}
      <div class="columns uneven">
        <div class="stack">${history(timing.zone)}</div>
        <div class="stack">${card(coming, [staleNotice(month.query.error), month.view()])}${definition(current)}${upkeepActions(current)}</div>
      </div>`;
  }

  function gone() {
    const rest = runs.value?.items.length
      ? [
          notice("idle", "This schedule has been deleted. Its history stays for a while."),
          history(viewerZone),
        ]
      : html`<div class="card">${empty("There is no such schedule", "It may have been deleted, or be in another namespace.")}</div>`;
    return html`${heading(shortName(name), { above: trail(name) })}${rest}`;
  }

  return {
    title: name,
    view: () => (schedule.error?.status === "NOT_FOUND" ? gone() : loaded(schedule, existing)),
  };
}

/** The way back from a schedule. @param {string} name */
export function trail(name) {
  const namespace = namespaceOf(name);
  return html`<a href=${link("schedules")}>Schedules</a> / <a href=${link("schedules", { ns: namespace })}>${namespace}</a>`;
}

/** What needs attention. @param {Message} status */
function standing({ holdReason, pausedBy, pauseTime }) {
  return [
    holdReason
      ? notice(
          "bad",
          `Held: ${holdReason}. No firing is lost; they follow once the target is back.`,
        )
      : nothing,
    pauseTime
      ? notice(
          "warn",
          `Paused ${relativeText(pauseTime)}${pausedBy && ` by ${pausedBy}`}. It fires only when triggered.`,
        )
      : nothing,
  ];
}

/** @param {Message[]} events @param {string} zone */
function runTable(events, zone) {
  const details = (/** @type {Message} */ { run, skip }) =>
    run
      ? html`<span class="clip">${run.message}</span><small>${runRemarks(run)}</small>`
      : html`<span class="muted">${skipText(skip)}</span>`;
  return table(events, eventKey, [
    { title: "Due", kind: "narrow", cell: (event) => moment(dueTime(event), zone) },
    { title: "Outcome", kind: "narrow", cell: outcomeBadge },
    { title: "Output", kind: "wrap", cell: details },
    { title: "Took", kind: "number", cell: ({ run }) => elapsedText(run?.startTime, run?.endTime) },
    { title: "Run", kind: "narrow", cell: (event) => event.run && runLink(event) },
  ]);
}

/** @param {Message[]} events @param {string} zone */
function changeTable(events, zone) {
  const what = (/** @type {Message} */ { change }) =>
    html`${constantText(change.kind, "CHANGE_KIND")}<small>${change.fields.join(", ") || change.detail}</small>`;
  return table(events, ({ time, change }) => `${time} ${change.kind} ${change.revision}`, [
    { title: "Time", kind: "narrow", cell: ({ time }) => moment(time, zone) },
    { title: "Change", kind: "wrap", cell: what },
    { title: "By", kind: "wrap", cell: ({ change }) => change.actor },
  ]);
}
