// Queues, their limits and their workers.

import { get, pathOf, write } from "../core/api.js";
import { Form } from "../core/form.js";
import { html, nothing } from "../core/html.js";
import { Query } from "../core/live.js";
import { namespaceOf, shortName } from "../core/names.js";
import { link, scope } from "../core/routes.js";
import { may } from "../core/session.js";
import { countText } from "../core/words.js";
import { empty, figure, heading, loaded, notice, panel, table } from "../parts/boxes.js";
import { textField } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { openDialog, performs } from "../parts/overlays.js";
import { badge, nameLink, none } from "../parts/values.js";

/** @typedef {import("../core/api.js").Message} Message */

const PERIOD = 3000;
const WORKERS_PERIOD = 10_000;

/** @param {AbortSignal} left @returns {import("./index.js").Page} */
export function queuesPage(left) {
  const queues = new Query(left, (signal) => get("queues", { namespace: scope() }, signal), PERIOD);
  const workers = new Query(
    left,
    (signal) => get("workers", { namespace: scope() }, signal),
    WORKERS_PERIOD,
  );

  /** @param {Message} answer */
  function show(answer) {
    const served = Map.groupBy(
      workers.value?.workers ?? [],
      (/** @type {Message} */ worker) => worker.queue,
    );
    // A queue with neither settings nor open runs is known only by its workers.
    const byName = new Map(
      [...[...served.keys()].map((name) => ({ name })), ...answer.queues].map((queue) => [
        queue.name,
        queue,
      ]),
    );
    const rows = [...byName.keys()].sort().map((name) => byName.get(name));
    if (rows.length === 0)
      return empty(
        "No queues are in use",
        "A queue shows here once it has a worker, an open run or limits. There is no need to create one.",
      );
    const workersOf = (/** @type {Message} */ queue) =>
      workers.value && (served.get(queue.name)?.length ?? 0);
    return table(rows, ({ name }) => name, [
      { title: "Queue", kind: "wrap", cell: ({ name }) => nameLink("queues", name) },
      { title: "State", cell: (queue) => queueBadge(queue, workersOf(queue)) },
      { title: "Workers", kind: "number", cell: (queue) => workersOf(queue) ?? none },
      { title: "Held back", kind: "number", cell: ({ waiting }) => countText(waiting) },
      { title: "Queued", kind: "number", cell: ({ queued }) => countText(queued) },
      { title: "Running", kind: "number", cell: ({ running }) => countText(running) },
      { title: "Limits", kind: "number", cell: (queue) => limitsText(queue) || none },
    ]);
  }

  return {
    title: "Queues",
    view: () => html`${heading("Queues")}<div class="card">${loaded(queues, show)}</div>
      ${panel(
        "Workers",
        loaded(workers, (answer) => workerTable(answer.workers)),
      )}`,
  };
}

/** @param {AbortSignal} left @param {string} name @returns {import("./index.js").Page} */
export function queuePage(left, name) {
  const queue = new Query(left, (signal) => get(pathOf("queues", name), {}, signal), PERIOD);
  const workers = new Query(
    left,
    (signal) => get("workers", { namespace: namespaceOf(name), queue: shortName(name) }, signal),
    WORKERS_PERIOD,
  );

  const show = (/** @type {Message} */ current) => html`
    ${heading(shortName(name), {
      above: html`<a href=${link("queues")}>Queues</a> / ${namespaceOf(name)}`,
      below: [
        queueBadge(current, workers.value?.workers.length),
        limitsText(current) || "No limits",
      ],
      actions: may("admin", namespaceOf(name)) ? queueActions(current) : nothing,
    })}
    ${current.paused ? notice("warn", "While the queue is paused, its runs wait. None is lost.") : nothing}
    <div class="figures">
      ${figure("Held back", countText(current.waiting), "By a limit or a pause")}
      ${figure("Queued", countText(current.queued), "Waiting for a worker")}
      ${figure("Running", countText(current.running), "Started by a worker")}
    </div>
    ${panel(
      "Workers",
      loaded(workers, (answer) => workerTable(answer.workers)),
    )}
  `;

  return { title: `Queue ${name}`, view: () => loaded(queue, show) };
}

/** @param {Message} queue @param {number | undefined} workers Undefined while it is unknown. */
function queueBadge({ paused, queued }, workers) {
  if (paused) return badge("warn", "Paused");
  return workers === 0 ? badge(queued > 0 ? "bad" : "idle", "No worker") : badge("good", "Active");
}

/** @param {Message} queue */
const limitsText = ({ rate, concurrency }) =>
  [rate && `${rate} a second`, concurrency && `${concurrency} at once`].filter(Boolean).join(", ");

/** @param {Message[]} workers */
function workerTable(workers) {
  if (workers.length === 0) {
    return empty(
      "No worker is connected",
      html`Runs wait on their queue until one is. Start one with <code>belfry worker</code>, or from the Java client.`,
    );
  }
  return table(workers, ({ queue, name }, index) => `${queue} ${name} ${index}`, [
    { title: "Worker", kind: "wrap", cell: ({ name }) => name },
    { title: "Queue", kind: "wrap", cell: ({ queue }) => nameLink("queues", queue) },
    { title: "Host", cell: ({ host }) => host },
    { title: "Partitions", kind: "number", cell: ({ partitions }) => partitions || "Spare" },
  ]);
}

/** @param {Message} queue */
function queueActions({ name, paused, rate, concurrency }) {
  const update = (/** @type {Message} */ fields) =>
    write("PATCH", pathOf("queues", name), { updateMask: Object.keys(fields).join(",") }, fields);
  const toggle = performs(() =>
    update({ paused: !paused }).then(() => `${paused ? "Resumed" : "Paused"} ${name}.`),
  );
  const setLimits = () => {
    const form = new Form({ rate: String(rate || ""), concurrency: String(concurrency || "") });
    const save = async () => {
      const changed = form.changedKeys().map((key) => [key, Number(form.values[key])]);
      if (changed.length > 0) await update(Object.fromEntries(changed));
      return `Saved the limits of ${name}.`;
    };
    openDialog({
      title: `Limits of ${name}`,
      form,
      body: () => html`<p>They hold for the whole cluster, however many workers there are.</p>
        ${textField(form, "rate", "Attempts a second", { type: "number", step: "any", placeholder: "No limit" })}
        ${textField(form, "concurrency", "Attempts at once", { type: "number", placeholder: "No limit" })}`,
      action: "Save",
      run: save,
    });
  };
  return html`<button @click=${toggle}>${icon(paused ? "play" : "pause")}${paused ? "Resume" : "Pause"}</button>
    <button @click=${setLimits}>Set limits…</button>`;
}
