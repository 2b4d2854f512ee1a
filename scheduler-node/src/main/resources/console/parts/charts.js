// Small charts in SVG. Positions are percentages, so they fit any width without measuring.

import { html, nothing, repeat, svg } from "../core/html.js";
import { millis, timeText } from "../core/time.js";
import { dueTime, eventKey, outcome, runPage } from "./events.js";

/** @typedef {import("../core/api.js").Message} Message */
/** @typedef {import("./boxes.js").Tone} Tone */
/** @typedef {{name: string, tone: Tone, value: (bucket: Message) => number}} Series */

/** @param {number} share */
const percent = (share) => `${(share * 100).toFixed(3)}%`;

/** The next even round number, so that half of it is whole too. @param {number} most */
function scaleTop(most) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
  return /** @type {number} */ (
    [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= most)
  );
}

/** @param {{name: string, tone: Tone}[]} series */
export function legend(series) {
  return html`<div class="legend">${series.map(({ name, tone }) => html`<span><i class="dot ${tone}"></i>${name}</span>`)}</div>`;
}

/**
 * Stacked bars, one for each bucket.
 * @param {object} chart
 * @param {string} chart.summary For those who cannot see it.
 * @param {Message[]} chart.buckets At least one.
 * @param {Series[]} chart.series From the bottom up.
 * @param {(bucket: Message) => string} chart.label
 * @param {(value: number) => string} chart.format
 */
export function barChart({ summary, buckets, series, label, format }) {
  const top = scaleTop(
    Math.max(...buckets.map((bucket) => series.reduce((sum, { value }) => sum + value(bucket), 0))),
  );
  const slot = 1 / buckets.length;
  const bar = (/** @type {Message} */ bucket, /** @type {number} */ index) => {
    let level = 1;
    const parts = series.map(({ tone, value }) => {
      const height = value(bucket) && Math.max(value(bucket) / top, 0.012);
      level -= height;
      return svg`<rect class=${tone} x=${percent(index * slot)} y=${percent(level)} width=${percent(slot * 0.78)} height=${percent(height)} rx="1" />`;
    });
    const values = series.map(({ name, value }) => `${name}: ${format(value(bucket))}`);
    return svg`<g>
      <title>${[label(bucket), ...values].join("\n")}</title>
      <rect x=${percent(index * slot)} width=${percent(slot)} height="100%" />${parts}
    </g>`;
  };
  const ticks = [0, 0.5, 1];
  return html`<figure class="chart">
    <small class="scale">${ticks.map((tick) => html`<span>${format(top * (1 - tick))}</span>`)}</small>
    <svg role="img" aria-label=${summary}>
      ${ticks.map((tick) => svg`<line x2="100%" y1=${percent(tick)} y2=${percent(tick)} />`)}${buckets.map(bar)}
    </svg>
    <small class="axis">${ticks.map((tick) => html`<span>${label(buckets[Math.round(tick * (buckets.length - 1))])}</span>`)}</small>
  </figure>`;
}

/**
 * Runs and skips at their due times. The longer a run took, the taller its mark; skips hang below.
 * @param {Message[]} events At least one.
 * @param {string} zone
 */
export function timeline(events, zone) {
  const lastDue = (/** @type {Message} */ event) =>
    millis(event.skip?.lastDueTime ?? dueTime(event));
  const took = (/** @type {Message} */ { run }) =>
    run?.startTime && run.endTime ? millis(run.endTime) - millis(run.startTime) : 0;
  const from = Math.min(...events.map((event) => millis(dueTime(event))));
  const to = Math.max(...events.map(lastDue));
  const longest = Math.max(1, ...events.map(took));
  const width = 0.014;
  const place = (/** @type {number} */ at) => ((at - from) / (to - from || 1)) * (1 - width);
  const mark = (/** @type {Message} */ event) => {
    const { tone, text } = outcome(event);
    const x = place(millis(dueTime(event)));
    const height = event.skip ? 0.16 : 0.25 + (0.5 * took(event)) / longest;
    return svg`<a href=${event.run ? runPage(event) : nothing} tabindex="-1">
      <title>${text}: ${timeText(dueTime(event), zone)}</title>
      <rect class=${tone} x=${percent(x)} y=${percent(event.skip ? 0.84 : 0.76 - height)} width=${percent(place(lastDue(event)) - x + width)} height=${percent(height)} rx="2" />
    </a>`;
  };
  return html`<figure class="timeline">
    <svg role="img" aria-label="Timeline of the runs and skips that the table lists">
      <line x2="100%" y1="80%" y2="80%" />${repeat(events, eventKey, mark)}
    </svg>
    <small class="axis"><span>${timeText(from, zone)}</span><span>${longest > 1 ? "Taller runs took longer" : ""}</span><span>${to > from ? timeText(to, zone) : ""}</span></small>
  </figure>`;
}
