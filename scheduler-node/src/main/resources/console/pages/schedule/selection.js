// Pausing and resuming many schedules: those that are ticked, or all that a search matches.

import { act, ApiError } from "../../core/api.js";
import { html, live, nothing } from "../../core/html.js";
import { namespaceOf } from "../../core/names.js";
import { redraw } from "../../core/screen.js";
import { may } from "../../core/session.js";
import { counted, countText } from "../../core/words.js";
import { inputOf } from "../../parts/fields.js";
import { icon } from "../../parts/icons.js";
import { openDialog, performs } from "../../parts/overlays.js";

/** @typedef {import("../../core/api.js").Message} Message */

const VERBS = /** @type {const} */ ([
  { title: "Pause", done: "Paused", path: "schedules:batchPause", icon: "pause" },
  { title: "Resume", done: "Resumed", path: "schedules:batchResume", icon: "play" },
]);

export class Selection {
  /** @type {Set<string>} Kept from page to page. */
  #names = new Set();
  #allMatching = false;
  #filters;

  /** @param {() => Message} filters The list's. */
  constructor(filters) {
    this.#filters = filters;
  }

  clear() {
    this.#names.clear();
    this.#allMatching = false;
    redraw();
  }

  /** @param {Message[]} schedules @returns {import("../../parts/boxes.js").Column<Message> | false} */
  column(schedules) {
    const names = schedules
      .map(({ name }) => name)
      .filter((name) => may("editor", namespaceOf(name)));
    const box = (/** @type {string} */ label, /** @type {string[]} */ covered) => {
      const ticked = this.#allMatching ? covered : covered.filter((name) => this.#names.has(name));
      const toggle = (/** @type {Event} */ event) => {
        if (this.#allMatching) this.#names = new Set(names);
        this.#allMatching = false;
        covered.forEach((name) =>
          inputOf(event).checked ? this.#names.add(name) : this.#names.delete(name),
        );
        redraw();
      };
      return html`<input
        type="checkbox"
        aria-label=${label}
        .checked=${live(ticked.length === covered.length)}
        .indeterminate=${live(ticked.length > 0 && ticked.length < covered.length)}
        @change=${toggle}
      />`;
    };
    const cell = (/** @type {Message} */ { name }) =>
      names.includes(name) ? box(`Select ${name}`, [name]) : nothing;
    return names.length > 0 && { title: box("Select this page", names), kind: "narrow", cell };
  }

  /** @param {boolean} hasOtherPages */
  bar(hasOtherPages) {
    if (this.#names.size === 0) return nothing;
    const { query, labels, state, calendar } = this.#filters();
    // The API selects many only by name and labels.
    const canWiden =
      hasOtherPages &&
      !this.#allMatching &&
      !state &&
      !calendar &&
      (query || Object.keys(labels).length > 0);
    const widen = () => {
      this.#allMatching = true;
      redraw();
    };
    return html`<div class="card selection-bar row" role="group" aria-label="Selected schedules">
      <strong>${this.#allMatching ? "Every match" : countText(this.#names.size)} selected</strong>
      ${canWiden ? html`<button class="quiet busy toned" @click=${widen}>Select every match</button>` : nothing}
      ${VERBS.map((verb) => html`<button @click=${this.#applies(verb)}>${icon(verb.icon)}${verb.title}</button>`)}
      <button class="quiet" aria-label="Clear the selection" @click=${() => this.clear()}>${icon("close")}</button>
    </div>`;
  }

  /** A click handler. @param {(typeof VERBS)[number]} verb */
  #applies({ title, done, path }) {
    const { namespace, query, labels } = this.#filters();
    const run = async () => {
      const { changed, unchanged, failures } = await act(
        path,
        this.#allMatching ? { namespace, query, labels } : { names: [...this.#names] },
      );
      const report = `${done} ${counted(changed, "schedule")}${unchanged > 0 ? `; ${countText(unchanged)} needed no change` : ""}.`;
      if (failures.length > 0) {
        const [{ schedule, status }] = failures;
        const message = `${report} ${countText(failures.length)} failed, such as ${schedule.name}: ${status.message}`;
        throw new ApiError({ status: "UNKNOWN", message });
      }
      this.clear();
      return report;
    };
    if (!this.#allMatching) return performs(run);
    const body = () =>
      html`<p>This reaches every schedule that the search matches and that you may edit, on all pages.</p>`;
    return () =>
      openDialog({ title: `${title} every match?`, body, action: `${title} them all`, run });
  }
}
