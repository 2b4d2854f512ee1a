// What an editor can do to a schedule. A viewer gets none of these buttons.

import { act, pathOf, write } from "../../core/api.js";
import { Form, invalid } from "../../core/form.js";
import { html, nothing } from "../../core/html.js";
import { namespaceOf } from "../../core/names.js";
import { go, link } from "../../core/routes.js";
import { may } from "../../core/session.js";
import { fromWallClock, timeText } from "../../core/time.js";
import { counted } from "../../core/words.js";
import { card } from "../../parts/boxes.js";
import { timeField } from "../../parts/fields.js";
import { icon } from "../../parts/icons.js";
import { openDialog, performs } from "../../parts/overlays.js";
import { pageOf } from "../../parts/values.js";

/** @typedef {import("../../core/api.js").Message} Message */

/** @param {string} name @param {string} verb @param {Message} [request] */
const call = (name, verb, request) => act(`${pathOf("schedules", name)}:${verb}`, request);

/** The everyday ones. @param {Message} schedule */
export function scheduleActions({ name, paused }) {
  if (!may("editor", namespaceOf(name))) return nothing;
  const trigger = performs(() => call(name, "trigger").then(() => `Triggered ${name}.`));
  const toggle = performs(() =>
    call(name, paused ? "resume" : "pause").then(() => `${paused ? "Resumed" : "Paused"} ${name}.`),
  );
  return html`<button @click=${trigger}>Run now</button>
    <button @click=${toggle}>${icon(paused ? "play" : "pause")}${paused ? "Resume" : "Pause"}</button>
    <a class="button primary" data-edit href=${pageOf("schedules", name, "/edit")}>Edit</a>`;
}

/** The rare ones, each of which asks first. @param {Message} schedule */
export function upkeepActions(schedule) {
  const { name, status } = schedule;
  if (!may("editor", namespaceOf(name))) return nothing;
  const isBusy = status.openRuns + status.waitingFirings + status.backfills.length > 0;
  return card(
    "More actions",
    html`<div class="row">
      ${status.nextTimes.length > 0 ? html`<button @click=${() => skipNext(schedule)}>Skip next…</button>` : nothing}
      <button @click=${() => backfill(schedule)}>Backfill…</button>
      ${isBusy ? html`<button @click=${() => cancel(name)}>Cancel runs…</button>` : nothing}
      <button class="bad toned" @click=${() => remove(schedule)}>Delete…</button>
    </div>`,
  );
}

/** @param {string} name @param {string} [id] One run. Default: all. */
export function cancel(name, id) {
  openDialog({
    title: id ? "Cancel this run?" : "Cancel every open run?",
    body: () =>
      html`<p>A handler that is running is told to stop. ${id ? "" : "Waiting firings and backfills are dropped. "}The schedule goes on firing.</p>`,
    action: id ? "Cancel the run" : "Cancel the runs",
    destructive: true,
    run: () =>
      call(name, "cancel", { id }).then(
        ({ cancelled }) => `Cancelled ${counted(cancelled, "run")}.`,
      ),
  });
}

/** A click handler. @param {string} name @param {string} [id] One dead letter. Default: all of the schedule's. */
export function redrives(name, id) {
  return performs(() =>
    call(name, "redrive", { id }).then(
      ({ redriven }) => `Running ${counted(redriven, "dead letter")} of ${name} again.`,
    ),
  );
}

/** @param {Message} schedule */
function skipNext({ name, etag, status, timing }) {
  openDialog({
    title: "Skip the next firing?",
    body: () =>
      html`<p>That is now the one on ${timeText(status.nextTimes[0], timing.zone)} (${timing.zone}). It is recorded as a skip.</p>`,
    action: "Skip it",
    run: () => call(name, "skipNext", { etag }).then(() => "The next firing is skipped."),
  });
}

/** @param {Message} schedule */
function backfill({ name, timing: { zone } }) {
  const form = new Form({ startTime: "", endTime: "" });
  const range = () =>
    Object.fromEntries(
      Object.entries(form.values).map(([key, local]) => [
        key,
        local ? fromWallClock(local, zone) : undefined,
      ]),
    );
  const fire = () =>
    call(name, "backfill", range()).then(({ count }) => `Backfilling ${counted(count, "firing")}.`);
  const count = async () => {
    const { count, dueTimes, lastDueTime } = await call(name, "backfill", {
      ...range(),
      dryRun: true,
    });
    if (dueTimes.length === 0)
      throw invalid("startTime", "the schedule has no times in this range");
    openDialog({
      title: `Fire ${counted(count, "time")} again?`,
      body: () =>
        html`<p>From ${timeText(dueTimes[0], zone)} to ${timeText(lastDueTime, zone)}, in order, whether or not they fired before.</p>`,
      action: "Start the backfill",
      run: fire,
    });
    return undefined;
  };
  openDialog({
    title: "Backfill",
    form,
    body: () => html`<p>Fires the times of a past range again. Times are in ${zone}.</p>
      ${timeField(form, "startTime", "From", { required: true })}${timeField(form, "endTime", "To", { hint: "If empty, until now." })}`,
    action: "Count the times",
    run: count,
  });
}

/** @param {Message} schedule */
function remove({ name, etag }) {
  openDialog({
    title: `Delete ${name}?`,
    body: () =>
      html`<p>It stops firing, and its open runs are cancelled. Its history stays. This cannot be undone.</p>`,
    action: "Delete",
    destructive: true,
    run: async () => {
      await write("DELETE", pathOf("schedules", name), { etag });
      go(link("schedules"));
      return `Deleted ${name}.`;
    },
  });
}
