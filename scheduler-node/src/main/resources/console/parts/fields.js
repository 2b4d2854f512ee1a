// Labelled inputs, each bound to one value of a form.

import { html, live, nothing } from "../core/html.js";
import { redrawAndFocus } from "../core/screen.js";
import { viewerZone } from "../core/time.js";
import { capitalised } from "../core/words.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/form.js").Form} Form */
/** @typedef {import("../core/html.js").Content} Content */
/** @typedef {string[][]} Options Pairs of a value and its text. */
/**
 * @typedef {object} Settings
 * @property {Content} [hint]
 * @property {string} [placeholder]
 * @property {string} [type]
 * @property {string} [step]
 * @property {boolean} [mono]
 * @property {boolean} [required]
 * @property {number} [rows]
 * @property {string[]} [suggestions]
 */

const ZONES = [...new Set([viewerZone, "UTC", ...Intl.supportedValuesOf("timeZone")])];

/** @param {Event} event */
export const inputOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** Keeps a form's submission in the page. @param {() => unknown} action */
export const submitted = (action) => (/** @type {Event} */ event) => {
  event.preventDefault();
  action();
};

/** A field's error, or else its hint. @param {Form} form @param {string} key @param {Content} [hint] */
export function remark(form, key, hint) {
  const error = form.errorAt(key);
  if (!error && !hint) return nothing;
  return html`<small id="${key}-remark" class=${error ? "error" : nothing}>${error ? capitalised(error) : hint}</small>`;
}

/** @param {Form} form @param {string} key @param {string} label @param {Content} control @param {Content} hint */
function field(form, key, label, control, hint) {
  return html`<div class="field"><label for=${key}>${label}</label>${control}${remark(form, key, hint)}</div>`;
}

/** @param {Form} form @param {string} key */
const store = (form, key) => (/** @type {Event} */ event) => form.set(key, inputOf(event).value);

/** @param {Form} form @param {string} key @param {string} label @param {Settings} [settings] */
export function textField(
  form,
  key,
  label,
  { hint, placeholder, type = "text", step, mono, required, suggestions } = {},
) {
  const input = html`<input
      id=${key}
      type=${type}
      class=${mono ? "mono" : nothing}
      step=${step ?? nothing}
      min=${type === "number" ? 0 : nothing}
      max=${type === "datetime-local" ? "9999-12-31T23:59:59" : nothing}
      list=${suggestions ? `${key}-suggestions` : nothing}
      placeholder=${placeholder ?? nothing}
      autocomplete="off"
      spellcheck="false"
      aria-describedby="${key}-remark"
      aria-invalid=${Boolean(form.errorAt(key))}
      ?required=${required}
      .value=${live(form.values[key])}
      @input=${store(form, key)}
    />${suggestions && html`<datalist id="${key}-suggestions">${suggestions.map((each) => html`<option value=${each}></option>`)}</datalist>`}`;
  return field(form, key, label, input, hint);
}

/** It asks for seconds only if it began with some. @param {Form} form @param {string} key @param {string} label @param {Settings} [settings] */
export function timeField(form, key, label, settings) {
  const step = /T.*:.*:/.test(form.initial[key]) ? "1" : "60";
  return textField(form, key, label, { type: "datetime-local", step, ...settings });
}

/** @param {Form} form @param {string} key @param {Content} [hint] */
export const zoneField = (form, key, hint) =>
  textField(form, key, "Time zone", { hint, suggestions: ZONES });

/** @param {Form} form @param {string} key @param {string} label @param {Settings} [settings] */
export function linesField(form, key, label, { hint, placeholder, rows = 3 } = {}) {
  const input = html`<textarea
    id=${key}
    class="mono"
    rows=${rows}
    placeholder=${placeholder ?? nothing}
    spellcheck="false"
    aria-describedby="${key}-remark"
    aria-invalid=${Boolean(form.errorAt(key))}
    .value=${live(form.values[key])}
    @input=${store(form, key)}
  ></textarea>`;
  return field(form, key, label, input, hint);
}

/** The options of a `select`, with the chosen value even if it is none of them. @param {Options} options @param {string} chosen */
export function optionList(options, chosen) {
  const all = options.some(([value]) => value === chosen)
    ? options
    : [...options, [chosen, chosen]];
  return all.map(
    ([value, text]) =>
      html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`,
  );
}

/** @param {Form} form @param {string} key @param {string} label @param {Options} options @param {Content} [hint] */
export function selectField(form, key, label, options, hint) {
  const input = html`<select id=${key} aria-describedby="${key}-remark" aria-invalid=${Boolean(form.errorAt(key))} @change=${store(form, key)}>
    ${optionList(options, form.values[key])}
  </select>`;
  return field(form, key, label, input, hint);
}

/** @param {Form} form @param {string} key @param {string} label */
export function checkField(form, key, label) {
  const toggle = (/** @type {Event} */ event) => form.set(key, inputOf(event).checked);
  return html`<div class="field">
    <span class="check"><input id=${key} type="checkbox" .checked=${live(form.values[key])} @change=${toggle} /><label for=${key}>${label}</label></span>
    ${remark(form, key)}
  </div>`;
}

/**
 * A few options side by side: one to choose, or several if `chosen` is a list.
 * @param {string} label
 * @param {Options} options
 * @param {string | string[]} chosen
 * @param {(chosen: any) => void} choose
 */
export function strip(label, options, chosen, choose) {
  const several = Array.isArray(chosen);
  const has = (/** @type {string} */ value) => [chosen].flat().includes(value);
  const toggled = (/** @type {string} */ value) =>
    options.map(([each]) => each).filter((each) => has(each) !== (each === value));
  return html`<div class="strip" role=${several ? "group" : "radiogroup"} aria-label=${label}>
    ${options.map(
      ([value, text]) => html`<label>
        <input type=${several ? "checkbox" : "radio"} name=${label} .checked=${live(has(value))} @change=${() => choose(several ? toggled(value) : value)} />${text}
      </label>`,
    )}
  </div>`;
}

/**
 * Rows of a key and a value.
 * @param {Form} form
 * @param {string} key Holds a list of pairs.
 * @param {string} noun Such as `label`.
 * @param {Content} hint
 */
export function pairsField(form, key, noun, hint) {
  /** @type {string[][]} */
  const pairs = form.values[key];
  const part = (
    /** @type {number} */ row,
    /** @type {number} */ column,
    /** @type {string} */ name,
  ) => html`<input
    aria-label="${capitalised(noun)} ${row + 1} ${name}"
    placeholder=${name}
    spellcheck="false"
    .value=${live(pairs[row][column])}
    @input=${(/** @type {Event} */ event) => form.set(key, pairs.with(row, pairs[row].with(column, inputOf(event).value)))}
  />`;
  const add = () => {
    form.set(key, [...pairs, ["", ""]]);
    redrawAndFocus(`[aria-label="${capitalised(noun)} ${pairs.length + 1} key"]`);
  };
  const remove = (/** @type {number} */ row) => {
    form.set(key, pairs.toSpliced(row, 1));
    redrawAndFocus(`#add-${noun}`);
  };
  return html`<fieldset class="field">
    <legend>${capitalised(noun)}s</legend>
    ${pairs.map(
      (_, row) => html`<div class="pair">
        ${part(row, 0, "key")}${part(row, 1, "value")}
        <button type="button" class="quiet" aria-label="Remove ${noun} ${row + 1}" @click=${() => remove(row)}>${icon("close")}</button>
      </div>`,
    )}
    <div class="row">
      <button type="button" class="small" id="add-${noun}" @click=${add}>${icon("plus")}Add ${noun}</button>${remark(form, key, hint)}
    </div>
  </fieldset>`;
}
