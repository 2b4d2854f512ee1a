import { html, nothing } from "../../core/html.js";
import { Pages } from "../../core/paging.js";
import { link, scope } from "../../core/routes.js";
import { may } from "../../core/session.js";
import { relativeText } from "../../core/time.js";
import { countText } from "../../core/words.js";
import { createButton, empty, heading, loaded, pager, table } from "../../parts/boxes.js";
import { nameLink } from "../../parts/values.js";

const PERIOD = 10_000;

/** @param {AbortSignal} left @returns {import("../index.js").Page} */
export function calendarListPage(left) {
  const pages = new Pages(
    left,
    "calendars",
    "calendars",
    () => ({ namespace: scope(), pageSize: 50 }),
    PERIOD,
  );
  const rules = (/** @type {string[]} */ entries, /** @type {string} */ otherwise) =>
    html`<span class="clip">${entries.join("; ") || otherwise}</span>`;

  /** @param {{items: import("../../core/api.js").Message[]}} page */
  function show({ items }) {
    if (items.length === 0) {
      return empty(
        "No calendars yet",
        "A calendar says on which days and in which hours schedules may fire, such as office hours without public holidays.",
      );
    }
    return table(items, ({ name }) => name, [
      { title: "Name", kind: "wrap", cell: ({ name }) => nameLink("calendars", name) },
      { title: "Days", cell: ({ days }) => rules(days, "Every day") },
      { title: "Hours", cell: ({ hours }) => rules(hours, "All hours") },
      {
        title: "Exceptions",
        kind: "number",
        cell: ({ deny, allow }) => countText(deny.length + allow.length),
      },
      { title: "Changed", kind: "number", cell: ({ updateTime }) => relativeText(updateTime) },
    ]);
  }

  const actions = () =>
    may("editor", scope()) ? createButton(link("calendars/new"), "New calendar") : nothing;
  return {
    title: "Calendars",
    view: () =>
      html`${heading("Calendars", { actions: actions() })}<div class="card">${loaded(pages, show)}${pager(pages)}</div>`,
  };
}
