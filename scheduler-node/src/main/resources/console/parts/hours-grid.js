// A calendar's permitted hours as a week of cells, to click, drag over or walk with the arrow keys.

import { html } from "../core/html.js";
import { WEEKDAYS } from "../core/time.js";
import { arrowKeys } from "./grid-keys.js";

/**
 * Whether each minute of each weekday is permitted, from Monday. Minutes, so that a change to one
 * hour keeps a range such as `08:30-17:15` elsewhere.
 * @typedef {boolean[][]} Week
 */

const MINUTES = 24 * 60;
const HOURS = Array.from({ length: 24 }, (_, hour) => hour);

/** @param {number} minute */
const clock = (minute) =>
  [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, "0")).join(":");

/** @param {import("../core/api.js").Message[]} ranges A preview's `weeklyHours`. @returns {Week} */
export function toWeek(ranges) {
  const week = WEEKDAYS.map(() => Array(MINUTES).fill(false));
  ranges.forEach(({ weekday, startMinute, endMinute }) =>
    week[weekday - 1].fill(true, startMinute, endMinute),
  );
  return week;
}

/** Entries for a calendar's `hours`. Days that have the same hours share one. @param {Week} week */
export function toEntries(week) {
  /** @type {Map<string, string[]>} */
  const daysByRanges = new Map();
  week.forEach((minutes, day) => {
    const ranges = runsOf(minutes)
      .map(([start, end]) => `${clock(start)}-${clock(end)}`)
      .join(",");
    if (ranges) daysByRanges.set(ranges, [...(daysByRanges.get(ranges) ?? []), WEEKDAYS[day]]);
  });
  return [...daysByRanges].map(([ranges, days]) => {
    const spans = runsOf(WEEKDAYS.map((day) => days.includes(day)));
    return `${spans.map(([start, end]) => [...new Set([WEEKDAYS[start], WEEKDAYS[end - 1]])].join("-")).join(",")} ${ranges}`;
  });
}

/** Where each stretch of true values starts, and where it has ended. @param {boolean[]} flags */
function runsOf(flags) {
  const edges = [...flags, false].flatMap((flag, index) =>
    flag === (flags[index - 1] ?? false) ? [] : [index],
  );
  return edges.flatMap((edge, index) => (index % 2 ? [] : [[edge, edges[index + 1]]]));
}

export class HoursGrid {
  /** @type {{day: number, hour: number, permit: boolean, before: Week} | undefined} */
  #drag;

  /** @param {((week: Week) => void) | undefined} onChange Without it, the grid only shows. */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Sets the block from where the drag began to this cell. @param {number} day @param {number} hour */
  #extendTo(day, hour) {
    if (!this.#drag) return;
    const { before, permit, ...origin } = this.#drag;
    const week = structuredClone(before);
    for (const minutes of week.slice(Math.min(day, origin.day), Math.max(day, origin.day) + 1)) {
      minutes.fill(
        permit,
        Math.min(hour, origin.hour) * 60,
        (Math.max(hour, origin.hour) + 1) * 60,
      );
    }
    this.onChange?.(week);
  }

  /** @param {Week} week @param {number} day @param {number} hour */
  #cell(week, day, hour) {
    const minutes = week[day].slice(hour * 60, hour * 60 + 60);
    const state = !minutes.includes(false) ? "open" : minutes.includes(true) ? "partly" : "";
    const label = `${WEEKDAYS[day]} ${clock(hour * 60)}`;
    if (!this.onChange) {
      return html`<span class="hour ${state}" role="img" aria-label="${label} ${state || "closed"}" title=${label}></span>`;
    }
    const begin = () => {
      this.#drag = { day, hour, permit: state !== "open", before: week };
      this.#extendTo(day, hour);
    };
    const press = (/** @type {PointerEvent} */ event) => {
      if (event.button !== 0) return;
      begin();
      addEventListener("pointerup", () => (this.#drag = undefined), { once: true });
    };
    const click = (/** @type {MouseEvent} */ event) => {
      const byKeyboard = event.detail === 0;
      if (byKeyboard) begin();
      this.#drag = undefined;
    };
    return html`<button
      type="button"
      class="hour ${state}"
      tabindex=${day + hour === 0 ? 0 : -1}
      title=${label}
      aria-label=${label}
      aria-pressed=${state === "partly" ? "mixed" : state === "open"}
      @pointerdown=${press}
      @pointerenter=${() => this.#extendTo(day, hour)}
      @click=${click}
    ></button>`;
  }

  /** @param {Week} week */
  view(week) {
    const row = (/** @type {string} */ name, /** @type {number} */ day) =>
      html`<tr><th scope="row">${name}</th>${HOURS.map((hour) => html`<td>${this.#cell(week, day, hour)}</td>`)}</tr>`;
    return html`<div class="scroll">
      <table class="hours" aria-label="Permitted hours" @keydown=${arrowKeys(HOURS.length)}>
        <thead>
          <tr><td></td>${HOURS.filter((hour) => hour % 3 === 0).map((hour) => html`<th scope="col" colspan="3">${clock(hour * 60)}</th>`)}</tr>
        </thead>
        <tbody>${WEEKDAYS.map(row)}</tbody>
      </table>
    </div>`;
  }
}
