// Names, times and states, as every page shows them.

import { pathOf } from "../core/api.js";
import { html, nothing } from "../core/html.js";
import { beside, namespaceOf, shortName } from "../core/names.js";
import { ALL, link, scope } from "../core/routes.js";
import {
  clockText,
  knownZone,
  relativeText,
  timeText,
  viewerZone,
  wallClock,
} from "../core/time.js";
import { constantText } from "../core/words.js";

/** @typedef {import("../core/api.js").Message} Message */
/** @typedef {"schedules" | "calendars" | "queues"} Collection */

export const none = html`<span class="muted">–</span>`;

/** @param {Collection} collection @param {string} fullName @param {string} [below] Such as `/edit`. */
export const pageOf = (collection, fullName, below = "") =>
  link(pathOf(collection, fullName) + below);

/** @param {string} fullName */
export const qualified = (fullName) =>
  html`<span class="muted">${namespaceOf(fullName)}/</span>${shortName(fullName)}`;

/** @param {Collection} collection @param {string} fullName */
export function nameLink(collection, fullName) {
  const text = scope() === ALL ? qualified(fullName) : shortName(fullName);
  return html`<a class="name" href=${pageOf(collection, fullName)}>${text}</a>`;
}

/** A link to something in a schedule's namespace. @param {Collection} collection @param {string} schedule @param {string} name */
export const neighbourLink = (collection, schedule, name) =>
  html`<a href=${pageOf(collection, beside(schedule, name))}>${name}</a>`;

/** @param {import("./boxes.js").Tone} tone @param {string} text */
export const badge = (tone, text) => html`<span class="badge ${tone}">${text}</span>`;

/** @type {Record<string, import("./boxes.js").Tone>} */
const STATE_TONES = { Active: "good", Paused: "warn", Held: "bad" };

/** @param {Message} schedule */
export function stateBadge(schedule) {
  const text = constantText(schedule.status.state, "SCHEDULE_STATE");
  return badge(STATE_TONES[text] ?? "idle", text);
}

/** @param {Record<string, string>} pairs */
export function chips(pairs) {
  const entries = Object.entries(pairs);
  if (entries.length === 0) return "";
  return html`<span class="chips">${entries.map(([key, value]) => html`<span class="chip">${key}=${value}</span>`)}</span>`;
}

/**
 * A time in the schedule's zone and, where it reads differently, in the viewer's.
 * @param {string | undefined} instant
 * @param {string} [zone] The schedule's.
 * @param {string} [remark] Goes beside the viewer's time.
 */
export function moment(instant, zone = viewerZone, remark = "") {
  if (!instant) return none;
  const shownZone = knownZone(zone);
  const [there, here] = [shownZone, viewerZone].map((each) => wallClock(instant, each));
  const sameDay = there.slice(0, 10) === here.slice(0, 10);
  const yours =
    there === here ? "" : `${(sameDay ? clockText : timeText)(instant, viewerZone)} your time`;
  const second = [yours, remark].filter(Boolean).join(" · ");
  return html`<span class="moment">
    <time datetime=${instant} title="${instant} (shown in ${shownZone})">${timeText(instant, shownZone)}</time>
    ${second ? html`<small>${second}</small>` : nothing}
  </span>`;
}

/** A `moment`, and how far off it is. @param {string | undefined} instant @param {string} [zone] */
export const nearMoment = (instant, zone) =>
  moment(instant, zone, instant && relativeText(instant));
