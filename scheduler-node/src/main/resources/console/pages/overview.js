// At a glance: how much fires, how late, what fails and what is due next.

import { get } from "../core/api.js";
import { html, nothing } from "../core/html.js";
import { Query } from "../core/live.js";
import { link, parameter, remember, scope } from "../core/routes.js";
import {
  clockText,
  durationMillis,
  measuredText,
  millis,
  relativeText,
  viewerZone,
} from "../core/time.js";
import { capitalised, compactText, counted, countText } from "../core/words.js";
import { card, empty, figure, heading, loaded, notice, panel, table } from "../parts/boxes.js";
import { barChart, legend } from "../parts/charts.js";
import { runPage } from "../parts/events.js";
import { strip } from "../parts/fields.js";
import { moment, nameLink } from "../parts/values.js";
import { newScheduleButton, noSchedules } from "./schedule/list.js";

/** @typedef {import("../core/api.js").Message} Message */

const PERIOD = 3000;
const FAILURES_SHOWN = 6;
/** @type {import("../parts/fields.js").Options} */
const WINDOWS = [
  ["300s", "5 min"],
  ["3600s", "1 hour"],
  ["21600s", "6 hours"],
  ["86400s", "24 hours"],
];

/** @type {import("../parts/charts.js").Series[]} */
const FIRINGS = [
  { name: "Failed", tone: "bad", value: (step) => Number(step.failed) },
  { name: "Fired", tone: "busy", value: (step) => Math.max(0, step.fired - step.failed) },
];
/** @type {import("../parts/charts.js").Series[]} */
const LATENESS = [
  { name: "99th percentile", tone: "busy", value: (step) => durationMillis(step.p99Lateness) },
];

/** @param {AbortSignal} left @returns {import("./index.js").Page} */
export function overviewPage(left) {
  const span = () => parameter("window") || "3600s";
  const overview = new Query(
    left,
    (signal) => get("overview", { namespace: scope(), window: span() }, signal),
    PERIOD,
  );
  const failed = () => ({
    namespace: scope(),
    states: ["RUN_STATE_FAILED", "RUN_STATE_UNKNOWN"],
    startTime: new Date(Date.now() - durationMillis(span())).toISOString(),
    pageSize: FAILURES_SHOWN,
  });
  const failures = new Query(left, (signal) => get("events", failed(), signal), PERIOD);

  const chooseSpan = (/** @type {string} */ chosen) => {
    remember({ window: chosen });
    overview.changed();
    failures.changed();
  };

  const body = (/** @type {Message} */ answer) => {
    if (answer.namespaces.length === 0 && !Number(answer.activityTotal?.fired))
      return html`<div class="card">${noSchedules()}</div>`;
    return html`${figures(answer)}
      ${answer.activityUnavailable ? notice("warn", `No figures for firings yet. ${capitalised(answer.activityUnavailable)}`) : charts(answer)}
      <div class="columns moving">
        ${panel("Due next", dueNext(answer.dueNext))}
        ${panel("Latest failures", loaded(failures, failureList), html`<a href=${link("dead-letters")}>Dead letters</a>`)}
      </div>`;
  };

  return {
    title: "Overview",
    view: () =>
      html`${heading("Overview", { actions: [strip("Period", WINDOWS, span(), chooseSpan), newScheduleButton()] })}${loaded(overview, body)}`,
  };
}

/** @param {Message} overview */
function figures({ totals, activity, activityTotal: total = {}, activityUnavailable, time }) {
  const known = (/** @type {string} */ text) => (activityUnavailable ? "–" : text);
  const lateness = (/** @type {string | undefined} */ duration) =>
    duration ? measuredText(durationMillis(duration)) : "–";
  return html`<div class="figures">
    ${figure("Schedules", countText(totals.schedules), `${countText(totals.paused)} paused · ${counted(totals.openRuns, "open run")}`, { href: link("schedules") })}
    ${figure("Mean firing rate", known(rateText(activity, time)), `In all ${compactText(total.fired)} fired, ${compactText(total.skipped)} skipped`)}
    ${figure("Lateness, p99", lateness(total.p99Lateness), total.maxLateness ? `Mean ${lateness(total.meanLateness)} · worst ${lateness(total.maxLateness)}` : "Nothing came due")}
    ${figure("Failed runs", known(countText(total.failed)), `${counted(total.retried, "attempt")} retried`, { tone: total.failed > 0 && "bad" })}
    ${figure(
      "Dead letters",
      countText(totals.deadLetters),
      totals.deadLetters > 0 ? "Can be run again" : "None waiting",
      {
        tone: totals.deadLetters > 0 && "warn",
        href: link("dead-letters"),
      },
    )}
  </div>`;
}

/** The mean from the first of these steps until now, in a unit that suits it. @param {Message[]} steps @param {string} now */
function rateText(steps, now) {
  const fired = steps.reduce((sum, step) => sum + Number(step.fired), 0);
  if (fired === 0) return "0/s";
  const perSecond = fired / Math.max(1, (millis(now) - millis(steps[0].startTime)) / 1000);
  if (perSecond >= 1) return `${compactText(perSecond)}/s`;
  return perSecond * 60 >= 1
    ? `${compactText(perSecond * 60)}/min`
    : `${compactText(perSecond * 3600)}/h`;
}

/** @param {Message} overview */
function charts({ activity: buckets, step }) {
  if (buckets.length === 0) return nothing;
  const label = (/** @type {Message} */ bucket) => clockText(bucket.startTime, viewerZone);
  const each = `per ${measuredText(durationMillis(step))}`;
  return html`<div class="columns">
    ${card(`Firings ${each}`, barChart({ summary: `Firings ${each}`, buckets, series: FIRINGS, label, format: compactText }), legend(FIRINGS.toReversed()))}
    ${card("Lateness", barChart({ summary: `Lateness ${each}`, buckets, series: LATENESS, label, format: measuredText }), legend(LATENESS))}
  </div>`;
}

/** @param {Message[]} schedules */
function dueNext(schedules) {
  if (schedules.length === 0)
    return empty(
      "Nothing is due",
      "Every schedule is paused, completed or without times of its own.",
    );
  return table(schedules, ({ name }) => name, [
    {
      title: "Schedule",
      kind: "wrap",
      cell: ({ name, timing }) => html`${nameLink("schedules", name)}<small>${timing.zone}</small>`,
    },
    {
      title: "Time",
      kind: "narrow",
      cell: ({ status, timing }) => moment(status.nextTimes[0], timing.zone),
    },
    {
      title: "Due",
      kind: "number",
      cell: ({ status }) => status.nextTimes[0] && relativeText(status.nextTimes[0]),
    },
  ]);
}

/** @param {Message} answer */
function failureList({ events, nextPageToken }) {
  if (events.length === 0) {
    return nextPageToken
      ? empty("No recent failures", "Earlier ones are among the dead letters.")
      : empty("No failures", "No run has failed in this period.");
  }
  return table(events, (/** @type {Message} */ { run }) => run.id, [
    {
      title: "Schedule",
      kind: "wrap",
      cell: ({ schedule, run }) =>
        html`${nameLink("schedules", schedule)}<small><span class="clip">${run.message}</span></small>`,
    },
    {
      title: "Failed",
      kind: "number",
      cell: (event) => html`<a href=${runPage(event)}>${relativeText(event.time)}</a>`,
    },
  ]);
}
