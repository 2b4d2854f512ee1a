// What the editors of schedules and of calendars have in common.

import { html, nothing } from "../core/html.js";
import { failure, notice } from "./boxes.js";
import { textField } from "./fields.js";

/** @param {import("../core/form.js").Form} form @param {string} example */
export function nameSection(form, example) {
  return html`<div class="card">
    <div class="body">
      <div class="fields">
        ${textField(form, "name", "Name", { required: true, placeholder: example, hint: "It cannot change later." })}
        ${textField(form, "namespace", "Namespace", { required: true })}
      </div>
    </div>
  </div>`;
}

/** @param {import("../core/api.js").Message | undefined} stored A schedule or a calendar. */
export function appliedNotice(stored) {
  if (!stored?.appliedSet) return nothing;
  return notice(
    "warn",
    html`<p>This comes from a file, in the set <strong>${stored.appliedSet}</strong>. The next <code>belfry apply</code> undoes an edit made here.</p>`,
  );
}

/**
 * The foot of an editor: why saving failed, and the buttons.
 * @param {import("../core/form.js").Form} form
 * @param {object} settings
 * @param {string} settings.action
 * @param {string} settings.cancelHref
 * @param {() => Promise<void>} settings.reload Rebases the form on what is stored now.
 */
export function saveBar(form, { action, cancelHref, reload }) {
  const conflict = html`<div class="row apart">
    <span>Not saved: this has been changed since you opened it.</span>
    <button type="button" class="small" @click=${() => form.submit(reload)}>Load those changes and keep mine</button>
  </div>`;
  return html`<div class="save-bar">
    ${form.failure?.status === "ABORTED" ? notice("bad", conflict) : failure(form.failure)}
    <div class="row">
      <button class="primary" aria-disabled=${form.busy}>${action}</button>
      <a class="button quiet" href=${cancelHref}>Cancel</a>
    </div>
  </div>`;
}
