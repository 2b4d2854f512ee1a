// Creates or edits a schedule, beside a preview that follows the typing.

import { get, pathOf, write } from "../../core/api.js";
import { Form } from "../../core/form.js";
import { html, nothing } from "../../core/html.js";
import { Query } from "../../core/live.js";
import { namespaceOf, shortName } from "../../core/names.js";
import { readPage } from "../../core/paging.js";
import { ALL, go, link, scope } from "../../core/routes.js";
import { redrawAndFocus } from "../../core/screen.js";
import { editableNamespace, may, session } from "../../core/session.js";
import { capitalised } from "../../core/words.js";
import { card, empty, heading, loaded, notice } from "../../parts/boxes.js";
import { appliedNotice, nameSection, saveBar } from "../../parts/editing.js";
import { submitted } from "../../parts/fields.js";
import { MonthView } from "../../parts/month.js";
import { toast } from "../../parts/overlays.js";
import { pageOf } from "../../parts/values.js";
import { trail } from "../schedule/page.js";
import { alignTimes, changes, toValues } from "./draft.js";
import {
  boundsSection,
  extrasSection,
  policySection,
  targetSection,
  whenSection,
} from "./sections.js";
import { whenFields } from "./when.js";

/** @typedef {import("../../core/api.js").Message} Message */

const TYPING_PAUSE = 300;
const BLANK = toValues({});

/** @param {AbortSignal} left @param {string} [name] Without one, it creates. @returns {import("../index.js").Page} */
export function editorPage(left, name) {
  const title = name ? `Edit ${shortName(name)}` : "New schedule";
  if (!may("editor", name ? namespaceOf(name) : ALL)) {
    return {
      title,
      view: () =>
        empty(
          "You may look, but not edit",
          "Changing schedules needs the role editor in their namespace.",
        ),
    };
  }
  /** @type {Editor | undefined} */
  let editor;
  const opening = new Query(
    left,
    async (signal) =>
      (editor ??= new Editor(
        left,
        name ? await get(pathOf("schedules", name), {}, signal) : undefined,
      )),
  );
  const above = () => (name ? trail(name) : html`<a href=${link("schedules")}>Schedules</a>`);
  return {
    title,
    view: () =>
      html`${heading(title, { above: above() })}${loaded(opening, (opened) => opened.view())}`,
    isUnsaved: () => Boolean(editor?.form.changedKeys().length),
  };
}

class Editor {
  #stored;
  #when;
  #month;
  #calendars;

  /** @param {AbortSignal} left @param {Message | undefined} stored */
  constructor(left, stored) {
    this.#stored = stored;
    const fresh = { timing: { expression: "daily at 09:00", zone: session.cluster?.defaultZone } };
    const namespace = stored ? namespaceOf(stored.name) : editableNamespace(scope());
    this.form = new Form({
      ...toValues(stored ?? fresh),
      namespace,
      name: stored ? shortName(stored.name) : "",
    });
    this.#when = whenFields(this.form);
    this.#month = new MonthView(left, () => this.#previewRequest());
    this.#calendars = new Query(left, (signal) =>
      readPage("calendars", "calendars", { namespace: this.#namespace(), pageSize: 1000 }, signal),
    );
    this.form.check = () => (this.#month.query.loading ? undefined : this.#month.query.error);
    this.form.onChange = (key) => {
      alignTimes(this.form, key);
      if (key === "namespace") {
        this.form.values["timing.calendar"] = "";
        this.#calendars.changed(TYPING_PAUSE);
      }
      if (key.startsWith("timing.") || key.startsWith("name")) this.#month.changed();
    };
    if (!stored) redrawAndFocus("#name");
  }

  #namespace() {
    return this.form.values.namespace.trim() || this.form.initial.namespace;
  }

  /** @param {string} [prefix] */
  #changes(prefix) {
    return changes(this.#stored ? this.form.initial : BLANK, this.form.values, prefix);
  }

  #previewRequest() {
    const name = `${this.#namespace()}/${this.form.values.name.trim() || "new"}`;
    const { schedule, paths } = this.#changes("timing.");
    if (this.#stored && paths.length === 0) return { name };
    // What the server worked out for the old timing is no choice about the new one.
    const { derived = {}, ...timing } = this.#stored?.timing ?? {};
    ["dialect", "gap", "repeat"].filter((key) => derived[key]).forEach((key) => delete timing[key]);
    return { name, timing: { ...timing, ...schedule.timing } };
  }

  async #save() {
    const { schedule, paths } = this.#changes();
    const name = `${this.#namespace()}/${this.form.values.name.trim()}`;
    if (this.#stored && paths.length === 0) return this.#leave(name, "Nothing was changed.");
    const { status } = this.#stored
      ? await write(
          "PATCH",
          pathOf("schedules", name),
          { updateMask: paths.join(",") },
          { ...schedule, etag: this.#stored.etag },
        )
      : await write("POST", "schedules", {}, { ...schedule, name });
    const report = `${this.#stored ? "Saved" : "Created"} ${name}.`;
    return this.#leave(
      name,
      [report, ...status.warnings.map(capitalised)].join(" "),
      status.warnings.length > 0 ? "warn" : "good",
    );
  }

  /** @param {string} name @param {string} report @param {"good" | "warn"} [tone] */
  #leave(name, report, tone) {
    this.form.markSaved();
    toast(report, tone);
    go(pageOf("schedules", name));
  }

  async #reload() {
    this.#stored = await get(pathOf("schedules", this.#stored?.name));
    this.form.rebase({ ...this.form.initial, ...toValues(this.#stored) });
    alignTimes(this.form);
    this.#when = whenFields(this.form);
    this.#month.changed();
  }

  #preview() {
    const { value, error } = this.#month.query;
    return html`<div aria-live="polite" class="stack tight">
        ${error ? notice("warn", `No preview. ${capitalised(error.message)}`) : html`<p class="reading">${capitalised(value?.description ?? "")}</p>`}
        ${error ? nothing : value?.warnings.map((/** @type {string} */ warning) => notice("warn", capitalised(warning)))}
      </div>
      ${this.#month.view()}`;
  }

  view() {
    const { form } = this;
    const calendars = this.#calendars.error
      ? []
      : (this.#calendars.value?.items ?? []).map(({ name }) => shortName(name));
    return html`<form class="columns editor" @submit=${submitted(() => form.submit(() => this.#save()))}>
      <div class="stack">
        ${this.#stored ? appliedNotice(this.#stored) : nameSection(form, "nightly-report")} ${whenSection(form, this.#when(), calendars)} ${targetSection(form)}
        ${boundsSection(form)} ${policySection(form)} ${extrasSection(form)}
        ${saveBar(form, {
          action: this.#stored ? "Save changes" : "Create schedule",
          cancelHref: this.#stored ? pageOf("schedules", this.#stored.name) : link("schedules"),
          reload: () => this.#reload(),
        })}
      </div>
      <div class="sticky">${card("Preview", this.#preview())}</div>
    </form>`;
  }
}
