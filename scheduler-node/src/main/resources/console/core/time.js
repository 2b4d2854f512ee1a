// Instants and durations as people read and type them. When a schedule fires is the server's to say.

/** @typedef {string | number} Instant RFC 3339, or milliseconds since 1970. */

export const viewerZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

const DAY = 86_400_000;
/** Intl reads an offset only as `+08:00`. */
const OFFSET = /^(?:GMT|UTC)?\s*([+-])(\d\d?)(?::?(\d\d))?$/i;
/** @type {[string, number][]} */
const UNITS = [
  ["d", DAY],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
  ["ms", 1],
];
/** @type {Map<string, Intl.DateTimeFormat | null>} */
const offsetFormats = new Map();

/** @param {Instant} instant */
export const millis = (instant) => new Date(instant).getTime();

/** @param {string} zone @returns Null for a zone that is newer than this browser, or no zone. */
function offsetFormat(zone) {
  if (!offsetFormats.has(zone)) {
    const timeZone = zone
      .trim()
      .replace(
        OFFSET,
        (_, sign, hours, minutes = "00") => `${sign}${hours.padStart(2, "0")}:${minutes}`,
      );
    try {
      offsetFormats.set(
        zone,
        new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }),
      );
    } catch {
      offsetFormats.set(zone, null);
    }
  }
  return offsetFormats.get(zone);
}

/** The zone if this browser knows it, and otherwise UTC. @param {string} zone */
export const knownZone = (zone) => (offsetFormat(zone) ? zone : "UTC");

/** @param {number} at @param {string} zone @returns Milliseconds east of Greenwich. */
function offset(at, zone) {
  const found = /GMT([+-])(\d+):(\d+)/.exec(offsetFormat(zone)?.format(at) ?? "");
  return found ? Number(`${found[1]}1`) * (Number(found[2]) * 60 + Number(found[3])) * 60_000 : 0;
}

/**
 * What a clock in the zone shows, as `2027-01-04T10:02:00`.
 * @param {Instant} instant
 * @param {string} zone
 */
export function wallClock(instant, zone) {
  const at = millis(instant);
  return new Date(at + offset(at, zone)).toISOString().slice(0, -".000Z".length);
}

/**
 * The instant at which the zone's clocks show this; the first, if they show it twice.
 * @param {string} local As from a `datetime-local` input.
 * @param {string} zone
 */
export function fromWallClock(local, zone) {
  const shown = millis(`${local}Z`);
  const readings = [shown - DAY, shown + DAY].map((near) => shown - offset(near, zone));
  return new Date(
    readings.find((at) => at + offset(at, zone) === shown) ?? readings[0],
  ).toISOString();
}

/** `10:02`, or `10:02:30` off the minute. @param {Instant} instant @param {string} zone */
export const clockText = (instant, zone) => wallClock(instant, zone).slice(11).replace(/:00$/, "");

const dayFormat = new Intl.DateTimeFormat("en-GB", {
  timeZone: "UTC",
  weekday: "short",
  day: "numeric",
  month: "short",
});

/** `Mon 4 Jan`, with the year unless it is this one. @param {string} date As `2027-01-04`. */
export function dayText(date) {
  const day = new Date(date);
  const year = day.getUTCFullYear();
  return (
    dayFormat.format(day).replace(",", "") + (year === new Date().getFullYear() ? "" : ` ${year}`)
  );
}

/** `Mon 4 Jan, 10:02`. @param {Instant} instant @param {string} zone */
export function timeText(instant, zone) {
  return `${dayText(wallClock(instant, zone).slice(0, 10))}, ${clockText(instant, zone)}`;
}

/** `in 5m` or `2h 3m ago`. @param {Instant} instant */
export function relativeText(instant) {
  const ahead = Math.round((millis(instant) - Date.now()) / 1000) * 1000;
  if (ahead === 0) return "now";
  const span = durationText(Math.abs(ahead), 2);
  return ahead > 0 ? `in ${span}` : `${span} ago`;
}

/**
 * `1h 30m`.
 * @param {number} length In milliseconds.
 * @param {number} [precision] How many units to keep, from the largest. By default it is exact.
 */
export function durationText(length, precision = UNITS.length) {
  let rest = Math.round(length);
  const first = UNITS.findIndex(([, size]) => size <= rest);
  if (first < 0) return "0s";
  const parts = UNITS.slice(first, first + precision).map(([unit, size]) => {
    const amount = Math.floor(rest / size);
    rest %= size;
    return amount ? amount + unit : "";
  });
  return parts.filter(Boolean).join(" ");
}

/** A measured time, such as `22 ms` or `1.4 s`. @param {number} length In milliseconds. */
export function measuredText(length) {
  if (length < 1000) return `${Math.max(0, Math.round(length))} ms`;
  return length < 60_000 ? `${Number((length / 1000).toFixed(1))} s` : durationText(length, 2);
}

/** @param {string} [duration] As the API writes it: `90s`. */
export const durationMillis = (duration) => Math.round(parseFloat(duration ?? "0") * 1000);

/**
 * The inverse of `durationText`, in the API's form.
 * @param {string} text
 * @returns {string | undefined} Undefined if the text is no duration.
 */
export function parseDuration(text) {
  let total = 0;
  const rest = text.toLowerCase().replace(/(\d+(?:\.\d+)?)\s*(ms|[dhms])/g, (_, amount, unit) => {
    total += amount * Object.fromEntries(UNITS)[unit];
    return "";
  });
  return rest.trim() === "" || text.trim() === "0" ? `${Math.round(total) / 1000}s` : undefined;
}
