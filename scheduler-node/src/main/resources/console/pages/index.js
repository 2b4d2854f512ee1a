// Which page each address leads to.

import { html } from "../core/html.js";
import { link } from "../core/routes.js";
import { empty } from "../parts/boxes.js";
import { calendarListPage } from "./calendar/list.js";
import { calendarPage } from "./calendar/page.js";
import { clusterPage } from "./cluster.js";
import { deadLettersPage } from "./dead-letters.js";
import { editorPage } from "./editor/page.js";
import { overviewPage } from "./overview.js";
import { queuePage, queuesPage } from "./queues.js";
import { scheduleListPage } from "./schedule/list.js";
import { schedulePage } from "./schedule/page.js";
import { runPage } from "./schedule/run.js";

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {() => import("../core/html.js").Content} view
 * @property {() => boolean} [isUnsaved]
 */

/**
 * Each opener gets a signal that is aborted when its page is left, and what the pattern captured.
 * @type {[RegExp, (left: AbortSignal, ...captured: string[]) => Page][]}
 */
const PAGES = [
  [/^$/, overviewPage],
  [/^schedules$/, scheduleListPage],
  [/^schedules\/new$/, editorPage],
  [/^schedules\/([^/]+\/[^/]+)$/, schedulePage],
  [/^schedules\/([^/]+\/[^/]+)\/edit$/, editorPage],
  [/^schedules\/([^/]+\/[^/]+)\/runs\/([^/]+)$/, runPage],
  [/^calendars$/, calendarListPage],
  [/^calendars\/new$/, calendarPage],
  [/^calendars\/([^/]+\/[^/]+)$/, calendarPage],
  [/^queues$/, queuesPage],
  [/^queues\/([^/]+\/[^/]+)$/, queuePage],
  [/^dead-letters$/, deadLettersPage],
  [/^cluster$/, clusterPage],
];

/** @param {string[]} path @param {AbortSignal} left @returns {Page} */
export function findPage(path, left) {
  for (const [pattern, open] of PAGES) {
    const found = pattern.exec(path.join("/"));
    if (found) return open(left, ...found.slice(1));
  }
  const home = html`<a class="button" href=${link("")}>Go to the overview</a>`;
  return {
    title: "Not found",
    view: () => empty("There is no such page", "The link may have been cut short.", home),
  };
}
