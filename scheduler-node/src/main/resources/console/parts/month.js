// A month of coming times, with its clock changes and denied days. The server works all of it out.

import { preview } from "../core/api.js";
import { html, nothing } from "../core/html.js";
import { Query } from "../core/live.js";
import { redraw } from "../core/screen.js";
import { dayText, wallClock, WEEKDAYS } from "../core/time.js";
import { capitalised, compactText, counted, countText } from "../core/words.js";
import { notice } from "./boxes.js";
import { arrowKeys } from "./grid-keys.js";
import { icon } from "./icons.js";
import { moment } from "./values.js";

/** @typedef {import("../core/api.js").Message} Message */
/** @typedef {import("../core/html.js").Content} Content */

const TIMES_SHOWN = 4;
const TYPING_PAUSE = 200;
/** A month costs the node far more than the next few times, so updates reuse it for this long. */
const MONTH_KEPT = 60_000;
const monthFormat = new Intl.DateTimeFormat("en", {
  timeZone: "UTC",
  month: "long",
  year: "numeric",
});

export class MonthView {
  /** As `2027-03`. Until the user turns the page it is empty, which follows the first firing. */
  #month = "";
  #chosenDate = "";
  #kept = { question: "", until: 0, days: [] };

  /**
   * @param {AbortSignal} left
   * @param {() => Message} request What to preview. May throw an ApiError.
   * @param {number} [period]
   */
  constructor(left, request, period) {
    /** @type {Query<Message>} */
    this.query = new Query(
      left,
      async (signal) => this.#ask({ ...request(), limit: TIMES_SHOWN }, signal),
      period,
    );
  }

  /** What is to be previewed has changed. */
  changed() {
    this.query.changed(TYPING_PAUSE);
  }

  /** @param {Message} request @param {AbortSignal} signal */
  async #ask(request, signal) {
    const coming = await preview(request, signal);
    const month = this.#month || (coming.times[0]?.localTime ?? today(coming)).slice(0, 7);
    const question = JSON.stringify([request, month, coming.timing]);
    if (question !== this.#kept.question || Date.now() > this.#kept.until) {
      const { days } = await preview({ ...request, month }, signal);
      this.#kept = { question, until: Date.now() + MONTH_KEPT, days };
    }
    return { ...coming, month, days: this.#kept.days };
  }

  /** @param {number} months */
  #turn(months) {
    const first = new Date(this.#month || this.query.value?.month);
    first.setUTCMonth(first.getUTCMonth() + months);
    this.#month = first.toISOString().slice(0, 7);
    this.query.changed();
  }

  /** @param {(day: Message) => Content} [aboutDay] Given if it shows only a calendar, and no firings. */
  view(aboutDay) {
    const answer = this.query.value;
    if (!answer) return nothing;
    const chosen = answer.days.find((/** @type {Message} */ day) => day.date === this.#chosenDate);
    return html`<div class="stack tight ${this.query.error ? "stale" : ""}">
      <div class="row apart">
        <h3 aria-live="polite">${monthFormat.format(new Date(answer.month))}</h3>
        <div>
          <button type="button" class="quiet small" aria-label="Previous month" @click=${() => this.#turn(-1)}>${icon("left")}</button>
          <button type="button" class="quiet small" aria-label="Next month" @click=${() => this.#turn(1)}>${icon("right")}</button>
        </div>
      </div>
      ${this.#grid(answer, chosen)}
      <div class="legend">
        ${aboutDay ? nothing : html`<span><i class="swatch fires"></i>Fires</span>`}
        <span><i class="swatch denied"></i>Denied by the calendar</span>
        <span><span class="warn toned row">${icon("clock")}</span>Clocks change</span>
      </div>
      ${answer.days.map((/** @type {Message} */ day) => (day.clockChange ? notice("warn", `${dayText(day.date)}: ${day.clockChange}`) : nothing))}
      ${aboutDay ? chosen && aboutDay(chosen) : chosen ? dayTimes(chosen, answer.timing.zone) : comingTimes(answer)}
    </div>`;
  }

  /** @param {Message} answer @param {Message | undefined} chosen */
  #grid(answer, chosen) {
    const lead = (new Date(answer.month).getUTCDay() + 6) % 7;
    const cells = [...Array(lead).fill(undefined), ...answer.days];
    const weeks = Array.from({ length: Math.ceil(cells.length / 7) }, (_, week) =>
      cells.slice(week * 7, week * 7 + 7),
    );
    const button = (/** @type {Message} */ day) => html`<button
      type="button"
      class="day ${day.firings ? "fires" : ""} ${day.deniedReason ? "denied" : ""}"
      tabindex=${day === (chosen ?? answer.days[0]) ? 0 : -1}
      title=${daySummary(day)}
      aria-label=${daySummary(day)}
      aria-pressed=${day === chosen}
      aria-current=${day.date === today(answer) ? "date" : nothing}
      @click=${() => {
        this.#chosenDate = day === chosen ? "" : day.date;
        redraw();
      }}
    >
      <span>${Number(day.date.slice(-2))}</span>${day.clockChange ? icon("clock") : nothing}<b>${cellText(day)}</b>
    </button>`;
    return html`<table class="month" @keydown=${arrowKeys(7)}>
      <thead><tr>${WEEKDAYS.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
      <tbody>${weeks.map((week) => html`<tr>${week.map((day) => html`<td>${day && button(day)}</td>`)}</tr>`)}</tbody>
    </table>`;
  }
}

/** @param {Message} answer */
const today = (answer) => wallClock(Date.now(), answer.timing.zone).slice(0, 10);

/** @param {Message} day */
const firingsText = (day) => (day.more ? "at least " : "") + counted(day.firings, "firing");

/** The time of a day's only firing, or else how many it has. @param {Message} day */
function cellText(day) {
  const only = day.firings === 1 && day.times.find((/** @type {Message} */ time) => !time.dropped);
  if (only) return only.localTime.slice(11, 16);
  return day.firings ? `${compactText(day.firings)}${day.more ? "+" : "×"}` : "";
}

/** @param {Message} day */
function daySummary(day) {
  const denied = day.deniedReason && `denied: ${day.deniedReason}`;
  return [dayText(day.date), day.firings && firingsText(day), denied, day.clockChange]
    .filter(Boolean)
    .join(", ");
}

/** @param {Message} day @param {string} zone */
function dayTimes(day, zone) {
  const rest =
    day.firings - day.times.filter((/** @type {Message} */ time) => !time.dropped).length;
  return html`<h3 class="times-heading">${dayText(day.date)} <small>${firingsText(day)} to come</small></h3>
    ${day.deniedReason ? html`<p class="bad toned">Denied: ${day.deniedReason}</p>` : nothing} ${timeList(day.times, zone)}
    ${rest > 0 ? html`<small>and ${countText(rest)} more</small>` : nothing}`;
}

/** @param {Message} answer */
function comingTimes({ times, timing }) {
  if (times.length === 0) return html`<p class="muted">It has no times to come.</p>`;
  return html`<h3 class="times-heading">Next times <small>in ${timing.zone}</small></h3>${timeList(times, timing.zone)}`;
}

/** @param {Message[]} times @param {string} zone */
function timeList(times, zone) {
  return html`<ul class="times">
    ${times.map(
      (time) => html`<li class=${time.dropped ? "dropped" : nothing}>
        ${moment(time.dueTime, zone)}${time.notes.map((/** @type {string} */ note) => html`<small class="warn toned">${capitalised(note)}</small>`)}
      </li>`,
    )}
  </ul>`;
}
