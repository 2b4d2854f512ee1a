// One calendar: an editor with a preview, or for a viewer the same without the controls.

import { get, pathOf, write } from "../../core/api.js";
import { Form, invalid } from "../../core/form.js";
import { html, nothing } from "../../core/html.js";
import { Query } from "../../core/live.js";
import { namespaceOf, shortName } from "../../core/names.js";
import { ALL, go, link, scope } from "../../core/routes.js";
import { editableNamespace, may } from "../../core/session.js";
import { dayText, viewerZone } from "../../core/time.js";
import { capitalised } from "../../core/words.js";
import { card, empty, facts, heading, loaded, notice } from "../../parts/boxes.js";
import { appliedNotice, nameSection, saveBar } from "../../parts/editing.js";
import { linesField, submitted, zoneField } from "../../parts/fields.js";
import { MonthView } from "../../parts/month.js";
import { openDialog, toast } from "../../parts/overlays.js";
import { WeeklyHours } from "./hours.js";

/** @typedef {import("../../core/api.js").Message} Message */

const RULES = ["days", "hours", "deny", "allow"];

/** @param {Message} [calendar] */
const toValues = (calendar) =>
  Object.fromEntries(RULES.map((key) => [key, calendar?.[key].join("\n") ?? ""]));

/** @param {AbortSignal} left @param {string} [name] Without one, it creates. @returns {import("../index.js").Page} */
export function calendarPage(left, name) {
  const title = name ? shortName(name) : "New calendar";
  if (!name && !may("editor", ALL))
    return {
      title,
      view: () => empty("You may look, but not edit", "Creating a calendar needs the role editor."),
    };
  /** @type {CalendarEditor | undefined} */
  let editor;
  const opening = new Query(
    left,
    async (signal) =>
      (editor ??= new CalendarEditor(
        left,
        name ? await get(pathOf("calendars", name), {}, signal) : undefined,
      )),
  );
  const above = () =>
    html`<a href=${link("calendars")}>Calendars</a>${name && ` / ${namespaceOf(name)}`}`;
  return {
    title,
    view: () =>
      html`${heading(title, { above: above(), actions: editor?.actions() })}${loaded(opening, (opened) => opened.view())}`,
    isUnsaved: () => Boolean(editor?.form.changedKeys().length),
  };
}

class CalendarEditor {
  #stored;
  #editable;
  #hours;
  #month;
  /** Only for the preview: each schedule reads a calendar in its own zone. */
  #previewed = new Form({ "timing.zone": viewerZone });

  /** @param {AbortSignal} left @param {Message | undefined} stored */
  constructor(left, stored) {
    this.#stored = stored;
    const namespace = stored ? namespaceOf(stored.name) : editableNamespace(scope());
    this.#editable = may("editor", namespace);
    this.form = new Form({
      ...toValues(stored),
      namespace,
      name: stored ? shortName(stored.name) : "",
    });
    this.#hours = new WeeklyHours(left, this.form, () => this.#rules().hours, this.#editable);
    this.#month = new MonthView(left, () => ({
      timing: { expression: "never", zone: this.#previewed.values["timing.zone"] },
      calendar: this.#rules(),
    }));
    this.form.check = () => this.#month.query.error;
    this.form.onChange = (key) => {
      if (key === "hours") this.#hours.changed();
      if (RULES.includes(key)) this.#month.changed();
    };
    this.#previewed.onChange = () => this.#month.changed();
  }

  /** A list that was not touched stays exactly as it is stored. @returns {Message} */
  #rules() {
    const changed = this.form.changedKeys();
    const lines = (/** @type {string} */ text) =>
      text
        .split("\n")
        .map((line) => line.trim())
        .filter(Boolean);
    return Object.fromEntries(
      RULES.map((key) => [
        key,
        changed.includes(key) ? lines(this.form.values[key]) : (this.#stored?.[key] ?? []),
      ]),
    );
  }

  async #save() {
    if (this.#hours.permitsNothing) throw invalid("hours", "permit at least one hour");
    const name = `${this.form.values.namespace.trim()}/${this.form.values.name.trim()}`;
    const calendar = { ...this.#stored, ...this.#rules(), name };
    await (this.#stored
      ? write("PUT", pathOf("calendars", name), {}, calendar)
      : write("POST", "calendars", {}, calendar));
    toast(`${this.#stored ? "Saved" : "Created"} ${name}.`);
    this.#leave();
  }

  #leave() {
    this.form.markSaved();
    go(link("calendars"));
  }

  async #reload() {
    this.#stored = await get(pathOf("calendars", this.#stored?.name));
    this.form.rebase({ ...this.form.initial, ...toValues(this.#stored) });
    this.form.onChange("hours");
  }

  actions() {
    if (!this.#stored) return nothing;
    const { name, etag } = this.#stored;
    const remove = () =>
      openDialog({
        title: `Delete ${name}?`,
        body: () =>
          html`<p>A calendar can be deleted only while no schedule uses it. This cannot be undone.</p>`,
        action: "Delete",
        destructive: true,
        run: async () => {
          await write("DELETE", pathOf("calendars", name), { etag });
          this.#leave();
          return `Deleted ${name}.`;
        },
      });
    return html`<a class="button" href=${link("schedules", { ns: namespaceOf(name), calendar: shortName(name) })}>Schedules that use it</a>
      ${this.#editable ? html`<button class="bad toned" @click=${remove}>Delete…</button>` : nothing}`;
  }

  /** @param {Message} day */
  #aboutDay({ date, deniedReason }) {
    const add = () => this.form.set("deny", [...this.#rules().deny, date].join("\n"));
    return html`<div class="row apart">
      <span><strong>${dayText(date)}</strong> ${deniedReason ? `is denied: ${deniedReason}` : "is permitted"}</span>
      ${this.#editable && !deniedReason ? html`<button type="button" class="small" @click=${add}>Deny this day</button>` : nothing}
    </div>`;
  }

  #fields() {
    const { form } = this;
    return [
      this.#stored ? appliedNotice(this.#stored) : nameSection(form, "office-days"),
      card("Weekly hours", this.#hours.view()),
      card("Days and exceptions", [
        linesField(form, "days", "Permitted days", {
          rows: 2,
          placeholder: "Every day",
          hint: "One entry a line, such as Mon-Fri, first Sat, 1-21 or last.",
        }),
        linesField(form, "deny", "Denied dates", {
          rows: 5,
          hint: html`One a line, with an optional label: <code>12-25 Christmas</code>, <code>2027-07-19..2027-07-30</code> or <code>2027-06-04 12:00..18:00</code>.`,
        }),
        linesField(form, "allow", "Allowed dates", {
          rows: 2,
          hint: "Written the same way. They override the permitted days.",
        }),
      ]),
      saveBar(form, {
        action: this.#stored ? "Save changes" : "Create calendar",
        cancelHref: link("calendars"),
        reload: () => this.#reload(),
      }),
    ];
  }

  #readOnly() {
    const listed = (/** @type {string} */ key) =>
      this.form.values[key] && html`<pre>${this.form.values[key]}</pre>`;
    return [
      card("Weekly hours", [this.#hours.view(), listed("hours")]),
      card(
        "Days and exceptions",
        facts([
          ["Permitted days", listed("days") || "Every day"],
          ["Denied dates", listed("deny") || "None"],
          ["Allowed dates", listed("allow")],
        ]),
      ),
    ];
  }

  view() {
    const { error } = this.#month.query;
    return html`<div class="columns editor">
      <form class="stack" @submit=${submitted(() => this.form.submit(() => this.#save()))}>${this.#editable ? this.#fields() : this.#readOnly()}</form>
      <div class="sticky">
        ${card("Preview", [
          error && notice("warn", `No preview. ${capitalised(error.message)}`),
          this.#month.view((day) => this.#aboutDay(day)),
          zoneField(
            this.#previewed,
            "timing.zone",
            "Only for this preview: each schedule reads the calendar in its own zone.",
          ),
        ])}
      </div>
    </div>`;
  }
}
