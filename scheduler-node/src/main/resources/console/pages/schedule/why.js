// The answer to `belfry why`, for now or for a time that the viewer asks about.

import { get, pathOf } from "../../core/api.js";
import { Form } from "../../core/form.js";
import { html, nothing } from "../../core/html.js";
import { Query } from "../../core/live.js";
import { parameter, remember } from "../../core/routes.js";
import { fromWallClock, timeText } from "../../core/time.js";
import { card, loaded } from "../../parts/boxes.js";
import { runPage } from "../../parts/events.js";
import { submitted, timeField } from "../../parts/fields.js";

/** @type {[RegExp, import("../../parts/boxes.js").Tone][]} */
const TONES = [
  [/_SUCCEEDED$/, "good"],
  [/_(FAILED|OUTCOME_UNKNOWN|NO_WORKER|NO_HANDLER|HELD)$/, "bad"],
  [/_(RETRYING|PAUSED|MISSED|LIMITED|OVERLAPPED)$/, "warn"],
  [/_(RUNNING|QUEUED|WAITING_TURN|NOT_DUE_YET)$/, "busy"],
];

/** @param {string} text With commands between backticks. */
const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));

/**
 * @param {AbortSignal} left
 * @param {string} name
 * @param {number} period
 * @returns {(zone: string) => import("../../core/html.js").Content}
 */
export function whyCard(left, name, period) {
  const asked = () => parameter("why") || undefined;
  const answer = new Query(
    left,
    (signal) => get(`${pathOf("schedules", name)}/explanation`, { time: asked() }, signal),
    period,
  );
  const form = new Form({ when: "" });

  /** @param {string} time */
  function ask(time) {
    remember({ why: time });
    answer.value = undefined;
    answer.changed();
  }

  const show = (
    /** @type {import("../../core/api.js").Message} */ { reason, summary, nextStep, event },
  ) =>
    html`<div class="answer ${TONES.find(([pattern]) => pattern.test(reason))?.[1] ?? "idle"}">
      <p>${summary} ${event?.run && html`<a href=${runPage(event)}>See the run</a>`}</p>
      ${nextStep ? html`<p class="muted">${withCode(nextStep)}</p>` : nothing}
    </div>`;

  return (zone) => {
    const time = answer.value && asked();
    return card(
      time ? `What happened on ${timeText(time, zone)}, and why` : "What happened last, and why",
      [
        loaded(answer, show),
        html`<details>
        <summary>Expected it to run at some other time?</summary>
        <form class="inline-form" @submit=${submitted(() => ask(fromWallClock(form.values.when, zone)))}>
          ${timeField(form, "when", `Time in ${zone}`, { required: true })}<button>Ask why</button>
        </form>
      </details>`,
      ],
      asked() && html`<button class="small" @click=${() => ask("")}>Back to the latest</button>`,
    );
  };
}
