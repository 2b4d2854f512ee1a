// What lies over a page: one dialog, and one message about the last action.

import { Form } from "../core/form.js";
import { html, keyed, nothing } from "../core/html.js";
import { refreshAll } from "../core/live.js";
import { redraw, redrawAndFocus } from "../core/screen.js";
import { capitalised } from "../core/words.js";
import { failure, notice } from "./boxes.js";
import { submitted } from "./fields.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/html.js").Content} Content */
/**
 * @typedef {object} Dialog
 * @property {string} title
 * @property {() => Content} body
 * @property {Form} [form] Holds the body's fields.
 * @property {string} [action] The button that goes ahead. Without one, the dialog only informs.
 * @property {boolean} [destructive]
 * @property {() => Promise<string | undefined>} [run] Does it and says what was done, or opens the next dialog.
 */

const TOAST_MILLIS = 5000;

/** @type {(Dialog & {form: Form}) | undefined} */
let dialog;
/** @type {{tone: "good" | "warn" | "bad", text: string} | undefined} */
let message;
let messageTimer = 0;

const element = () => document.querySelector("dialog");

/** @param {Dialog} content */
export function openDialog(content) {
  dialog = { form: new Form({}), ...content };
  redrawAndFocus("dialog :is(input, button)");
  queueMicrotask(() => element()?.showModal());
}

export function closeDialog() {
  element()?.close();
}

/** Good news goes away by itself; anything else stays. @param {string} text @param {"good" | "warn" | "bad"} [tone] */
export function toast(text, tone = "good") {
  clearTimeout(messageTimer);
  message = { tone, text };
  if (tone === "good") messageTimer = setTimeout(dismiss, TOAST_MILLIS);
  redraw();
}

function dismiss() {
  message = undefined;
  redraw();
}

/**
 * The click handler of something that needs no confirmation. A double click does it once.
 * @param {() => Promise<string>} run Does it, and says what was done.
 */
export function performs(run) {
  return (/** @type {MouseEvent} */ click) => {
    if (click.detail <= 1)
      run().then(announce, (error) => announce(capitalised(error.message), "bad"));
  };
}

/** @param {string} text @param {"good" | "warn" | "bad"} [tone] */
function announce(text, tone) {
  toast(text, tone);
  refreshAll();
}

/** @param {Dialog & {form: Form}} content */
function dialogForm({ title, body, form, action, destructive, run }) {
  const goAhead = async () => {
    const report = await run?.();
    if (!report) return;
    closeDialog();
    announce(report);
  };
  return html`<form class="stack" @submit=${submitted(() => form.submit(goAhead))}>
    <h2 id="dialog-title">${title}</h2>
    ${body()} ${Object.keys(form.values).some((key) => form.errorAt(key)) ? nothing : failure(form.failure)}
    <div class="row end">
      <button type="button" @click=${closeDialog}>${action ? "Go back" : "Close"}</button>
      ${action && html`<button class="primary ${destructive ? "bad" : ""}" aria-disabled=${form.busy}>${action}</button>`}
    </div>
  </form>`;
}

export function overlays() {
  const closed = () => {
    if (!element()?.open) dialog = undefined;
    redraw();
  };
  const dismissButton = html`<button class="quiet small" aria-label="Dismiss" @click=${dismiss}>${icon("close")}</button>`;
  return html`<dialog aria-labelledby="dialog-title" @close=${closed}>${dialog && keyed(dialog, dialogForm(dialog))}</dialog>
    <div class="toast" role="status">${message && notice(message.tone, [message.text, dismissButton])}</div>`;
}
