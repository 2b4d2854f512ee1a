// A calendar's hours, as a grid and as text. Either can be edited, and the other follows.

import { preview } from "../../core/api.js";
import { html, nothing } from "../../core/html.js";
import { Query } from "../../core/live.js";
import { linesField } from "../../parts/fields.js";
import { HoursGrid, toEntries, toWeek } from "../../parts/hours-grid.js";

const TYPING_PAUSE = 200;
const ANY_MONTH = "2001-01";

export class WeeklyHours {
  #form;
  #grid;
  #week;
  #painting = false;

  /**
   * @param {AbortSignal} left
   * @param {import("../../core/form.js").Form} form
   * @param {() => string[]} entries The form's `hours`, as a list.
   * @param {boolean} editable
   */
  constructor(left, form, entries, editable) {
    this.#form = form;
    this.#grid = new HoursGrid(editable ? (week) => this.#paint(week) : undefined);
    this.#week = new Query(left, async (signal) => {
      const answer = await preview(
        { timing: { expression: "never" }, calendar: { hours: entries() }, month: ANY_MONTH },
        signal,
      );
      return toWeek(answer.weeklyHours);
    });
  }

  /** The text has changed. */
  changed() {
    if (!this.#painting) this.#week.changed(TYPING_PAUSE);
  }

  /** The grid can say this, but the text cannot: a calendar without entries permits all hours. */
  get permitsNothing() {
    return (
      !this.#week.loading && Boolean(this.#week.value?.every((minutes) => !minutes.includes(true)))
    );
  }

  /** @param {import("../../parts/hours-grid.js").Week} week */
  #paint(week) {
    // The grid does not show the text yet, and would overwrite it.
    if (this.#week.loading || this.#week.error) return;
    this.#week.value = week;
    this.#painting = true;
    this.#form.set("hours", toEntries(week).join("\n"));
    this.#painting = false;
  }

  view() {
    const { value: week, error } = this.#week;
    const grid = week
      ? html`<div class=${error ? "stale" : nothing}>${this.#grid.view(week)}</div>`
      : nothing;
    if (!this.#grid.onChange) return grid;
    const preset = (/** @type {string} */ text, /** @type {string} */ hours) =>
      html`<button type="button" class="small" @click=${() => this.#form.set("hours", hours)}>${text}</button>`;
    return html`${grid}
      <div class="row apart">
        <small>Filled hours are permitted. Click or drag to change them.</small>
        <div class="row">
          ${preset("Office hours", "Mon-Fri 09:00-17:00")}${preset("All hours", "")}
          <button type="button" class="small" @click=${() => this.#paint(toWeek([]))}>Clear</button>
        </div>
      </div>
      ${linesField(this.#form, "hours", "Hours as text", {
        rows: 2,
        placeholder: this.permitsNothing ? "None yet" : "All hours",
        hint: "One entry a line, to the minute, such as Mon-Fri 08:30-12:00,13:00-17:00.",
      })}`;
  }
}
