// Keeps what a page shows up to date. It polls, so that a page costs the same whether the cluster
// fires once an hour or 100,000 times a second.

import { redraw } from "./screen.js";
import { session } from "./session.js";

/** However slow the node, a query waits this many times as long as its last answer took. */
const BACK_OFF = 4;

/** @type {Set<Query<unknown>>} Those of the current page. */
const queries = new Set();
let switchedOn = true;

export const isLive = () => switchedOn;

export const isLoading = () => [...queries].some((query) => query.loading);

export function toggleLive() {
  switchedOn = !switchedOn;
  if (switchedOn) refreshAll();
  redraw();
}

/** Why the page shows old answers, if that is because the node cannot give new ones. */
export const outage = () =>
  [...queries].find(({ value, error }) => value !== undefined && error?.isOutage)?.error;

/** After a change, so that its effect shows at once. */
export function refreshAll() {
  queries.forEach((query) => query.refresh());
}

/** An update must not take away selected text, or move a row from under the keyboard or a click. */
function mayUpdate() {
  const selecting = getSelection()?.isCollapsed === false;
  const held =
    selecting ||
    Boolean(document.querySelector(".moving tbody :is(:focus-visible, a:hover, button:hover)"));
  // The style sheet shows it, since a redraw could change the very text that is selected.
  document.documentElement.toggleAttribute("data-held", held && switchedOn);
  return switchedOn && session.state === "open" && !document.hidden && !held;
}

/**
 * The latest answer to a question that a page asks the server.
 * @template T
 */
export class Query {
  /** @type {T | undefined} Stays through a failed refresh. */
  value;
  /** @type {import("./api.js").ApiError | undefined} */
  error;
  /** True until the answer to the present question has come. */
  loading = true;

  #ask;
  #left;
  #period;
  #timer = 0;
  #current = new AbortController();

  /**
   * @param {AbortSignal} left Aborted when the page is left.
   * @param {(signal: AbortSignal) => Promise<T>} ask
   * @param {number} [period] Milliseconds between updates. Default: no updates.
   */
  constructor(left, ask, period = Infinity) {
    this.#left = left;
    this.#ask = ask;
    this.#period = period;
    queries.add(this);
    left.addEventListener("abort", () => {
      queries.delete(this);
      this.#cancel();
    });
    this.refresh();
  }

  /** The question has changed. A delay lets typing go on first. */
  changed(delay = 0) {
    this.#cancel();
    this.loading = true;
    this.#timer = setTimeout(() => this.refresh(), delay);
    redraw();
  }

  /** Asks now, and drops any answer that is still on its way. */
  async refresh() {
    if (this.#left.aborted) return;
    this.#cancel();
    const { signal } = this.#current;
    const started = performance.now();
    const outcome = await this.#ask(signal).then(
      (value) => ({ value, error: undefined }),
      (error) => ({ error }),
    );
    if (signal.aborted) return;
    Object.assign(this, outcome, { loading: false });
    redraw();
    this.#updateAfter(Math.max(this.#period, BACK_OFF * (performance.now() - started)));
  }

  /** @param {number} delay */
  #updateAfter(delay) {
    if (delay === Infinity) return;
    this.#timer = setTimeout(() => (mayUpdate() ? this.refresh() : this.#updateAfter(500)), delay);
  }

  #cancel() {
    clearTimeout(this.#timer);
    this.#current.abort();
    this.#current = new AbortController();
  }
}
