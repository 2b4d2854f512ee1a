// Turns a schedule into a form's values and back. Only the fields that the user changed are sent,
// so a value that the form shows roughly, or not at all, stays exactly as it is.

import { invalid, same } from "../../core/form.js";
import { payloadText, toPayload } from "../../core/payload.js";
import { session } from "../../core/session.js";
import {
  durationMillis,
  durationText,
  fromWallClock,
  parseDuration,
  wallClock,
} from "../../core/time.js";

/** @typedef {import("../../core/api.js").Message} Message */
/** @typedef {import("../../core/form.js").Values} Values */
/**
 * @typedef {object} Kind
 * @property {(stored: any, schedule: Message) => unknown} read
 * @property {(value: any, path: string, values: Values) => unknown} write Undefined for the default.
 */

/** @type {Kind} */
const TEXT = { read: (text = "") => text, write: (text) => text.trim() || undefined };

/** @type {Kind} */
const FLAG = { read: Boolean, write: (flag) => flag || undefined };

/** @type {Kind} */
const COUNT = {
  read: (count) => (Number(count) ? String(count) : ""),
  write: (text) => text || undefined,
};

/** @type {Kind} */
const CONSTANT = {
  read: (constant = "") => (constant.endsWith("_UNSPECIFIED") ? "" : constant),
  write: TEXT.write,
};

/** A constant that the server may have filled in, which is then no choice of the user's. @param {string} name @returns {Kind} */
const derivable = (name) => ({
  ...CONSTANT,
  read: (constant, schedule) =>
    CONSTANT.read(schedule.timing?.derived?.[name] ? "" : constant, schedule),
});

/** @type {Kind} */
const DURATION = {
  read: (duration) => (duration ? durationText(durationMillis(duration)) : ""),
  write: (text, path) =>
    text.trim()
      ? (parseDuration(text) ?? refuse(path, "write a duration such as 30s, 5m, 1h 30m or 7d"))
      : undefined,
};

/** @param {Values} values */
const zoneOf = (values) => values["timing.zone"].trim() || session.cluster?.defaultZone;
/** @param {string | undefined} instant @param {string} zone */
const shownIn = (instant, zone) => (instant ? wallClock(instant, zone).replace(/:00$/, "") : "");
/** The key of the stored instant behind a time field. It holds null once the user has changed the field. @param {string} path */
const instantKey = (path) => `${path}.instant`;

/** @type {Kind} */
const TIME = {
  read: (instant, schedule) => shownIn(instant, schedule.timing?.zone),
  write: (local, path, values) =>
    values[instantKey(path)] || (local ? fromWallClock(local, zoneOf(values)) : undefined),
};

/** @type {Kind} */
const NAMES = {
  read: (names = []) => names.join(", "),
  write: (text) => text.split(/[\s,]+/).filter(Boolean),
};

/** @type {Kind} */
const PAIRS = {
  read: (map = {}) => Object.entries(map),
  write: (/** @type {string[][]} */ rows, path) => {
    const pairs = rows
      .filter(([key, value]) => key || value)
      .map(([key, value]) => [key.trim(), value]);
    const twice = pairs.find(([key], row) => pairs.findIndex(([other]) => other === key) !== row);
    return twice ? refuse(path, `the key "${twice[0]}" is there twice`) : Object.fromEntries(pairs);
  },
};

/** Null for a payload that a text area would damage: one that is not text, or has carriage returns. @type {Kind} */
const PAYLOAD = {
  read: (payload) => {
    const text = payloadText(payload);
    return text === undefined || text.includes("\r") ? null : text;
  },
  write: (text) => (text === null ? null : toPayload(text)),
};

/** @param {Values} values */
const toHandler = (values) => values.target === "handler";
/** @param {Values} values */
const hasCalendar = (values) => Boolean(values["timing.calendar"]);

/**
 * Each field's path, its kind, and when it applies. One that does not apply is cleared.
 * @type {[string, Kind, ((values: Values) => boolean)?][]}
 */
const FIELDS = [
  ["timing.expression", TEXT],
  ["timing.zone", TEXT],
  ["timing.dialect", derivable("dialect")],
  ["timing.gap", derivable("gap")],
  ["timing.repeat", derivable("repeat")],
  ["timing.startTime", TIME],
  ["timing.endTime", TIME],
  ["timing.count", COUNT],
  ["timing.immediately", FLAG],
  ["timing.jitter", DURATION],
  ["timing.calendar", TEXT],
  ["timing.onDenied", CONSTANT, hasCalendar],
  ["topic", TEXT, (values) => !toHandler(values)],
  ["handler.name", TEXT, toHandler],
  ["handler.queue", TEXT, toHandler],
  ["payload", PAYLOAD],
  ["headers", PAIRS],
  ["labels", PAIRS],
  ["keepCompleted", DURATION],
  ["policies.missed", CONSTANT],
  ["policies.missedAfter", DURATION],
  ["policies.catchUpWindow", DURATION],
  ["policies.succeedBy", DURATION],
  ["policies.overlap", CONSTANT, toHandler],
  ["policies.maxAttempts", COUNT, toHandler],
  ["policies.retryDelay", DURATION, toHandler],
  ["policies.maxRetryDelay", DURATION, toHandler],
  ["policies.timeout", DURATION, toHandler],
  ["policies.atMostOnce", FLAG, toHandler],
  ["policies.pauseAfterFailures", COUNT, toHandler],
  ["policies.onSuccess", NAMES, toHandler],
  ["policies.onFailure", NAMES, toHandler],
  ["policies.onConforming", NAMES, hasCalendar],
  ["policies.onNonconforming", NAMES, hasCalendar],
];

const TIMES = FIELDS.filter(([, kind]) => kind === TIME).map(([path]) => path);

/** @param {string} path @param {string} description @returns {never} */
function refuse(path, description) {
  throw invalid(path, description);
}

/** @param {Message} schedule @param {string} path */
const valueAt = (schedule, path) =>
  path.split(".").reduce((parent, name) => parent?.[name], schedule);

/** @param {Message} schedule @returns {Values} */
export function toValues(schedule) {
  const values = FIELDS.map(([path, kind]) => [path, kind.read(valueAt(schedule, path), schedule)]);
  const instants = TIMES.map((path) => [instantKey(path), valueAt(schedule, path) ?? ""]);
  return {
    target: schedule.topic ? "topic" : "handler",
    ...Object.fromEntries([...values, ...instants]),
  };
}

/**
 * Keeps each time that the user has left alone at its instant, and shows it in the form's zone.
 * @param {import("../../core/form.js").Form} form
 * @param {string} [changed] The key that the user has just changed.
 */
export function alignTimes({ initial, values }, changed) {
  for (const path of TIMES) {
    const key = instantKey(path);
    const shown = shownIn(initial[key], zoneOf(values));
    if (path === changed) values[key] = values[path] === shown ? initial[key] : null;
    else if (values[key] !== null) values[path] = shown;
  }
}

/**
 * What the user changed, as an update takes it. Throws an ApiError if a value cannot be read.
 * @param {Values} before
 * @param {Values} after
 * @param {string} [prefix] Only the fields whose path starts with this.
 * @returns {{schedule: Message, paths: string[]}}
 */
export function changes(before, after, prefix = "") {
  /** @type {Message} */
  const schedule = {};
  const paths = [];
  // Setting one target clears the other, so the one that is not chosen goes unmentioned.
  const otherTarget = toHandler(after) ? "topic" : "handler.";
  for (const [path, kind, applies = () => true] of FIELDS) {
    if (!path.startsWith(prefix) || path.startsWith(otherTarget)) continue;
    const [old, now] = [before, after].map((values) =>
      kind.write(applies(values) ? values[path] : kind.read(undefined, {}), path, values),
    );
    if (same(old, now)) continue;
    const [first, second] = path.split(".");
    schedule[first] = second ? { ...schedule[first], [second]: now } : now;
    paths.push(path);
  }
  return { schedule, paths };
}
