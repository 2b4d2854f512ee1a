// The searchable list. The server filters and pages, so its cost does not grow with the cluster.

import { html, live, nothing } from "../../core/html.js";
import { Pages } from "../../core/paging.js";
import { link, parameter, remember, scope } from "../../core/routes.js";
import { redrawAndFocus } from "../../core/screen.js";
import { may } from "../../core/session.js";
import { relativeText } from "../../core/time.js";
import { counted } from "../../core/words.js";
import { createButton, empty, heading, loaded, pager, table } from "../../parts/boxes.js";
import { inputOf, strip } from "../../parts/fields.js";
import { icon } from "../../parts/icons.js";
import { chips, nameLink, nearMoment, none, stateBadge } from "../../parts/values.js";
import { Selection } from "./selection.js";

/** @typedef {import("../../core/api.js").Message} Message */

const PAGE_SIZE = 50;
const PERIOD = 4000;
const TYPING_PAUSE = 150;
const FILTERS = ["q", "labels", "state", "calendar"];
/** @type {import("../../parts/fields.js").Options} */
const STATES = [
  ["", "All"],
  ["active", "Active"],
  ["paused", "Paused"],
  ["held", "Held"],
  ["completed", "Completed"],
];

export const newScheduleButton = () =>
  may("editor", scope()) ? createButton(link("schedules/new"), "New schedule") : nothing;

export function noSchedules() {
  if (!may("editor", scope()))
    return empty("No schedules yet", "They will show here once somebody creates one.");
  return empty(
    "No schedules yet",
    "A schedule fires a handler or publishes to a Kafka topic at the times you choose. Create one from a terminal, or here.",
    html`<pre>belfry create hello --when "every 10s" --handler echo</pre>
      <a class="button" href=${link("schedules/new")}>Create your first schedule</a>`,
  );
}

/** The filters in the address, as the API takes them. */
function filters() {
  const pairs = parameter("labels")
    .split(",")
    .filter((pair) => pair.trim());
  const labels = pairs.map((pair) =>
    /** @type {string[]} */ (/([^=]*)=?(.*)/s.exec(pair)).slice(1).map((part) => part.trim()),
  );
  // A pasted full name brings its own namespace.
  const [, namespace = scope(), query] = /** @type {string[]} */ (
    /^(?:([a-z0-9-]+)\/)?(.*)$/s.exec(parameter("q").trim())
  );
  return {
    namespace,
    query,
    labels: Object.fromEntries(labels),
    state: parameter("state") ? `SCHEDULE_STATE_${parameter("state").toUpperCase()}` : undefined,
    calendar: parameter("calendar"),
  };
}

function request() {
  const { labels, ...rest } = filters();
  const byLabel = Object.entries(labels).map(([key, value]) => [`labels[${key}]`, value]);
  return { ...rest, ...Object.fromEntries(byLabel), brief: true, pageSize: PAGE_SIZE };
}

/** @param {AbortSignal} left @returns {import("../index.js").Page} */
export function scheduleListPage(left) {
  const pages = new Pages(left, "schedules", "schedules", request, PERIOD);
  const selection = new Selection(filters);
  if (parameter("focus")) {
    remember({ focus: "" });
    redrawAndFocus("[type=search]");
  }

  /** @param {import("../../core/routes.js").Query} changes */
  function filter(changes, delay = 0) {
    remember(changes);
    selection.clear();
    pages.restart(delay);
  }

  const typed = (/** @type {string} */ key) => (/** @type {Event} */ event) =>
    filter({ [key]: inputOf(event).value }, TYPING_PAUSE);
  const filterBar = () => html`<div class="filters" role="search">
    <input type="search" aria-label="Search by name" placeholder="Search by name" spellcheck="false" .value=${live(parameter("q"))} @input=${typed("q")} />
    <input aria-label="Labels" placeholder="Labels: team=billing, tier=1" spellcheck="false" .value=${live(parameter("labels"))} @input=${typed("labels")} />
    ${strip("State", STATES, parameter("state"), (state) => filter({ state }))}
    ${parameter("calendar") && html`<button title="Remove this filter" @click=${() => filter({ calendar: "" })}>Calendar ${parameter("calendar")}${icon("close")}</button>`}
  </div>`;

  function nothingFound() {
    if (pages.isFirst && !FILTERS.some(parameter)) return noSchedules();
    const clear = () => filter(Object.fromEntries(FILTERS.map((key) => [key, ""])));
    return empty(
      "No schedule matches",
      "Try fewer letters, or another namespace.",
      html`<button @click=${clear}>Clear the filters</button>`,
    );
  }

  const list = (/** @type {Message[]} */ schedules) =>
    table(schedules, ({ name }) => name, [
      selection.column(schedules),
      {
        title: "Name",
        kind: "wrap",
        cell: ({ name, labels }) =>
          html`${nameLink("schedules", name)}<small>${chips(labels)}</small>`,
      },
      { title: "State", cell: stateBadge },
      {
        title: "When",
        kind: "wrap",
        cell: ({ timing }) =>
          html`<code class="clip">${timing.expression}</code><small>${timing.zone}</small>`,
      },
      {
        title: "Target",
        kind: "wrap",
        cell: ({ handler, topic }) =>
          html`${handler?.name ?? topic}<small>${handler ? `on queue ${handler.queue}` : "Kafka topic"}</small>`,
      },
      {
        title: "Next",
        kind: "steady",
        cell: ({ status, timing }) => nearMoment(status.nextTimes[0], timing.zone),
      },
      { title: "Last fired", kind: "number", cell: lastFired },
    ]);

  return {
    title: "Schedules",
    view: () => html`${heading("Schedules", { actions: newScheduleButton() })}${filterBar()}
      <div class="card moving ${pages.loading && pages.value ? "waiting" : ""}">
        ${loaded(pages, ({ items }) => (items.length ? list(items) : nothingFound()))}${pager(pages)}
      </div>
      ${selection.bar(Boolean(pages.value?.next) || !pages.isFirst)}`,
  };
}

/** @param {Message} schedule */
function lastFired({ status }) {
  const letters =
    status.deadLetters > 0
      ? html`<small class="bad toned">${counted(status.deadLetters, "dead letter")}</small>`
      : nothing;
  return html`${status.lastFireTime ? relativeText(status.lastFireTime) : none}${letters}`;
}
