// The forms for saying when. Each only spells an expression; what it means is the server's to say.

import { Form } from "../../core/form.js";
import { html, nothing } from "../../core/html.js";
import { wallClock, WEEKDAYS } from "../../core/time.js";
import { remark, selectField, strip, textField, timeField } from "../../parts/fields.js";

/** @typedef {import("../../core/form.js").Values} Values */
/** @typedef {import("../../parts/fields.js").Options} Options */
/**
 * @typedef {object} Mode
 * @property {string} title
 * @property {(expression: string) => Values | null} read Its parts, if this form can show them all.
 * @property {(parts: Values) => string} spell
 * @property {(parts: Form, form: Form) => import("../../core/html.js").Content} view
 * @property {boolean} [typed] The user types the expression itself, and may name its dialect.
 */

const EXPRESSION = "timing.expression";
const DIALECT = "timing.dialect";
const WEEKDAY = `(?:${WEEKDAYS.join("|")})`;

/** @type {Options} */
const UNITS = [
  ["s", "seconds"],
  ["m", "minutes"],
  ["h", "hours"],
  ["d", "days"],
  ["w", "weeks"],
  [" months", "months"],
];
/** @type {Options} */
const REPEATS = [
  ["daily", "Every day"],
  ["weekly", "On days of the week"],
  ["monthly", "On days of the month"],
];
/** @type {Options} */
const DIALECTS = [
  ["", "Tell from the expression"],
  ["DIALECT_UNIX", "Unix and Kubernetes"],
  ["DIALECT_QUARTZ", "Quartz"],
  ["DIALECT_SPRING", "Spring"],
  ["DIALECT_AWS", "Amazon EventBridge"],
  ["DIALECT_ALIBABA", "Alibaba Cloud"],
  ["DIALECT_FME", "FME Server"],
  ["DIALECT_ORCHESTRATOR", "System Center Orchestrator"],
  ["DIALECT_RRULE", "RRULE"],
];

/** @param {string} pattern With named groups. @returns {Mode["read"]} */
const matching = (pattern) => (expression) => {
  const groups = new RegExp(`^${pattern}$`).exec(expression)?.groups;
  return groups ? Object.fromEntries(Object.entries(groups).filter(([, value]) => value)) : null;
};

/** @param {string} label @param {import("../../core/html.js").Content} hint @returns {Mode["view"]} */
const typedView = (label, hint) => (_, form) =>
  html`${textField(form, EXPRESSION, label, { mono: true, required: true, hint })}${selectField(form, DIALECT, "Dialect", DIALECTS)}`;

/** @type {Record<string, Mode>} */
const MODES = {
  once: {
    title: "Once",
    read: (expression) =>
      matching("at\\((?<once>\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(?::\\d\\d)?)\\)")(
        expression.replace(" ", "T"),
      ),
    spell: ({ once }) => `at(${once.replace("T", " ")})`,
    view: (parts) => timeField(parts, "once", "Date and time", { required: true }),
  },
  interval: {
    title: "Interval",
    read: matching("every (?<amount>\\d+)(?<unit>[smhdw]| months)"),
    spell: ({ amount, unit }) => `every ${amount}${unit}`,
    view: (parts) => html`<div class="fields">
      ${textField(parts, "amount", "Every", { type: "number", required: true })}${selectField(parts, "unit", "Unit", UNITS)}
    </div>`,
  },
  time: {
    title: "Time of day",
    read: matching(
      `(?<repeat>daily|weekly(?= on)|monthly(?= on))(?:(?<=weekly) on (?<weekdays>${WEEKDAY}(?:,${WEEKDAY})*)|(?<=monthly) on (?<days>.+))? at (?<time>\\d\\d:\\d\\d)`,
    ),
    spell: ({ repeat, weekdays, days, time }) =>
      repeat === "daily"
        ? `daily at ${time}`
        : `${repeat} on ${repeat === "weekly" ? weekdays : days} at ${time}`,
    view: (parts) => {
      const { repeat, weekdays } = parts.values;
      const chooseDays = (/** @type {string[]} */ chosen) =>
        parts.set("weekdays", chosen.join(","));
      return html`<div class="fields">
          ${selectField(parts, "repeat", "Repeat", REPEATS)}${textField(parts, "time", "At", { type: "time", required: true })}
        </div>
        ${
          repeat === "weekly"
            ? strip(
                "Days of the week",
                WEEKDAYS.map((day) => [day, day]),
                weekdays.split(","),
                chooseDays,
              )
            : nothing
        }
        ${repeat === "monthly" ? textField(parts, "days", "Days of the month", { required: true, hint: "Such as 1,15 or last or first Mon or last business day." }) : nothing}`;
    },
  },
  cron: {
    title: "Cron",
    typed: true,
    read: matching("(?<cron>[\\d*]\\S*(?: +\\S+){4,6})"),
    spell: ({ cron }) => cron,
    view: typedView(
      "Cron expression",
      "Minute, hour, day of the month, month and weekday. With six or seven fields, seconds come first.",
    ),
  },
  other: {
    title: "Other",
    typed: true,
    read: (expression) => ({ other: expression }),
    spell: ({ other }) => other,
    view: typedView(
      "Expression",
      html`Such as <code>every 2h starting :15</code>, <code>30s after completion</code>, <code>RRULE:FREQ=YEARLY</code>, or
        <code>never</code> to fire only when triggered.`,
    ),
  },
};

/**
 * Opens in the form that can show the expression as it is, and rewrites it only when it is used.
 * @param {Form} form
 * @returns {() => import("../../core/html.js").Content}
 */
export function whenFields(form) {
  const expression = form.values[EXPRESSION];
  const fits = (/** @type {Mode} */ each) =>
    (each.typed || !form.values[DIALECT]) && each.read(expression);
  let mode = /** @type {string} */ (Object.keys(MODES).find((key) => fits(MODES[key])));
  const tomorrow = wallClock(Date.now() + 86_400_000, form.values["timing.zone"]).slice(0, 10);
  const parts = new Form({
    ...{ once: `${tomorrow}T09:00`, amount: "15", unit: "m", cron: "0 9 * * MON-FRI" },
    ...{ repeat: "daily", time: "09:00", weekdays: "Mon,Tue,Wed,Thu,Fri", days: "1" },
    ...MODES[mode].read(expression),
  });
  parts.onChange = () => form.set(EXPRESSION, MODES[mode].spell(parts.values));

  /** @type {Record<string, Values>} The expression and dialect with which each form was left. */
  const kept = {};

  /** A form that is opened for the first time takes over what is there, if it can. @param {string} next */
  function firstValues(next) {
    const { read, spell, typed } = MODES[next];
    const taken = read(form.values[EXPRESSION]);
    Object.assign(parts.values, taken);
    return {
      [EXPRESSION]: spell(parts.values),
      [DIALECT]: typed && taken ? form.values[DIALECT] : "",
    };
  }

  /** @param {string} next */
  function switchTo(next) {
    kept[mode] = { [EXPRESSION]: form.values[EXPRESSION], [DIALECT]: form.values[DIALECT] };
    mode = next;
    Object.entries(kept[next] ?? firstValues(next)).forEach(([key, value]) => form.set(key, value));
  }

  return () => {
    const { typed, view } = MODES[mode];
    const titles = /** @type {Options} */ (
      Object.entries(MODES).map(([key, { title }]) => [key, title])
    );
    return html`${strip("Kind of timing", titles, mode, switchTo)}${view(parts, form)}
      ${typed ? nothing : html`<div class="field">${remark(form, EXPRESSION, html`Saved as <code>${form.values[EXPRESSION]}</code>`)}</div>`}`;
  };
}
