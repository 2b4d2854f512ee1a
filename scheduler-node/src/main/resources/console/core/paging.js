// One page of a long list. Its token is in the address, so a link leads to the same page.

import { get } from "./api.js";
import { Query } from "./live.js";
import { parameter, remember } from "./routes.js";

/** @typedef {import("./api.js").Message} Message */

/**
 * Reads up to `pageSize` items. A search answers within a second with what it has, so this goes on.
 * @param {string} path
 * @param {string} field The answer's list.
 * @param {Message} request
 * @param {AbortSignal} signal
 */
export async function readPage(path, field, request, signal) {
  /** @type {Message[]} */
  const items = [];
  let next = request.pageToken;
  do {
    const answer = await get(
      path,
      { ...request, pageSize: request.pageSize - items.length, pageToken: next },
      signal,
    );
    items.push(...answer[field]);
    next = answer.nextPageToken;
  } while (next && items.length < request.pageSize);
  return { items, next };
}

/** @extends {Query<{items: Message[], next: string}>} */
export class Pages extends Query {
  /** @type {string[]} The tokens of the pages before this one. */
  #earlier = [];

  /**
   * @param {AbortSignal} left
   * @param {string} path
   * @param {string} field
   * @param {() => Message} request The filters and `pageSize`.
   * @param {number} period
   */
  constructor(left, path, field, request, period) {
    super(
      left,
      (signal) => readPage(path, field, { ...request(), pageToken: parameter("page") }, signal),
      period,
    );
  }

  get isFirst() {
    return !parameter("page");
  }

  forward() {
    if (this.loading || !this.value?.next) return;
    this.#earlier.push(parameter("page"));
    this.#turnTo(this.value.next);
  }

  back() {
    this.#turnTo(this.#earlier.pop());
  }

  /** The filters have changed. */
  restart(delay = 0) {
    this.#earlier = [];
    this.#turnTo("", delay);
  }

  /** @param {string | undefined} page */
  #turnTo(page, delay = 0) {
    remember({ page });
    this.changed(delay);
  }
}
