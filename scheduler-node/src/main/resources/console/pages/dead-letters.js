// Runs that failed for good, which an editor can run again.

import { html, nothing } from "../core/html.js";
import { namespaceOf } from "../core/names.js";
import { Pages } from "../core/paging.js";
import { link, parameter, scope } from "../core/routes.js";
import { may } from "../core/session.js";
import { empty, heading, loaded, pager, table, unseen } from "../parts/boxes.js";
import { outcomeBadge, runLink, runRemarks } from "../parts/events.js";
import { nameLink, nearMoment } from "../parts/values.js";
import { redrives } from "./schedule/actions.js";

/** @typedef {import("../core/api.js").Message} Message */

const PERIOD = 5000;

/** @param {Message} event */
const mayRedrive = ({ schedule }) => may("editor", namespaceOf(schedule));

/** @param {AbortSignal} left @returns {import("./index.js").Page} */
export function deadLettersPage(left) {
  const only = parameter("schedule");
  const pages = new Pages(
    left,
    "deadLetters",
    "deadLetters",
    () => ({ ...(only ? { name: only } : { namespace: scope() }), pageSize: 50 }),
    PERIOD,
  );

  /** @param {{items: Message[]}} page */
  function show({ items }) {
    if (items.length === 0)
      return empty(
        "No dead letters",
        "A run that fails on its last attempt is kept here for 14 days, to be run again.",
      );
    const again = (/** @type {Message} */ event) =>
      mayRedrive(event)
        ? html`<button class="small" @click=${redrives(event.schedule, event.run.id)}>Run again</button>`
        : nothing;
    return table(items, ({ run }) => run.id, [
      { title: "Schedule", kind: "wrap", cell: ({ schedule }) => nameLink("schedules", schedule) },
      { title: "Due, in your time", kind: "narrow", cell: ({ run }) => nearMoment(run.dueTime) },
      { title: "Outcome", kind: "narrow", cell: outcomeBadge },
      {
        title: "Last output",
        kind: "wrap",
        cell: ({ run }) =>
          html`<span class="clip">${run.message}</span><small>${runRemarks(run)}</small>`,
      },
      { title: "Run", kind: "narrow", cell: runLink },
      items.some(mayRedrive) && { title: unseen("Actions"), kind: "narrow", cell: again },
    ]);
  }

  const below = () =>
    only
      ? html`Only those of ${only}. <a href=${link("dead-letters")}>Show all</a>`
      : "Runs that failed on their last attempt.";
  const actions = () =>
    only && pages.value?.items.some(mayRedrive)
      ? html`<button @click=${redrives(only)}>Run all again</button>`
      : nothing;
  return {
    title: "Dead letters",
    view: () =>
      html`${heading("Dead letters", { below: below(), actions: actions() })}<div class="card moving">${loaded(pages, show)}${pager(pages)}</div>`,
  };
}
