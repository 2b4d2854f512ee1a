// Keys that work on every page, outside its fields.

import { html } from "../core/html.js";
import { go, link } from "../core/routes.js";
import { facts } from "./boxes.js";
import { openDialog } from "./overlays.js";
import { sections } from "./sections.js";

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) =>
  [...document.querySelectorAll(selector)].filter((each) => each instanceof HTMLElement);

const currentRow = () => document.activeElement?.closest(".list tbody tr");

/** @param {number} step */
function moveRow(step) {
  const rows = all(".list tbody tr:has(a)");
  rows[rows.findIndex((row) => row === currentRow()) + step]?.querySelector("a")?.focus();
}

function search() {
  const [box] = all("[type=search]");
  if (box) box.focus();
  else go(link("schedules", { focus: "search" }));
}

/** @type {Record<string, [what: string, action: () => void]>} */
const KEYS = {
  "/": ["Search schedules", search],
  j: ["Next row", () => moveRow(1)],
  k: ["Previous row", () => moveRow(-1)],
  x: ["Select the row", () => currentRow()?.querySelector("input")?.click()],
  n: ["New schedule or calendar", () => all("[data-create]")[0]?.click()],
  e: ["Edit the schedule", () => all("[data-edit]")[0]?.click()],
  "?": ["Show these keys", showShortcuts],
};

export function showShortcuts() {
  const keys = (/** @type {string[]} */ ...names) =>
    names.map((name, index) => html`${index ? " then " : ""}<kbd>${name}</kbd>`);
  openDialog({
    title: "Keyboard shortcuts",
    body: () =>
      facts([
        ...sections().map(({ title, key }) => [title, keys("g", key)]),
        ...Object.entries(KEYS).map(([key, [what]]) => [what, keys(key)]),
      ]),
  });
}

export function startShortcuts() {
  let previous = "";
  addEventListener("keydown", (event) => {
    const typing = /** @type {Element} */ (event.target).closest(
      "input:not([type=checkbox], [type=radio]), textarea, select, dialog",
    );
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const section = previous === "g" && sections().find(({ key }) => key === event.key);
    previous = event.key;
    const action = section ? () => go(link(section.path)) : KEYS[event.key]?.[1];
    if (action) {
      event.preventDefault();
      action();
    }
  });
}
