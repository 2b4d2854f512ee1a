// The boxes that pages are made of.

import { html, nothing, repeat } from "../core/html.js";
import { capitalised } from "../core/words.js";
import { icon } from "./icons.js";

/** @typedef {import("../core/html.js").Content} Content */
/** @typedef {"good" | "bad" | "warn" | "busy" | "idle"} Tone */

/** @param {Content} title @param {{above?: Content, below?: Content, actions?: Content}} [more] */
export function heading(title, { above, below, actions } = {}) {
  return html`<header class="heading">
    <div>
      ${above ? html`<small>${above}</small>` : nothing}
      <h1>${title}</h1>
      ${below ? html`<div class="row muted">${below}</div>` : nothing}
    </div>
    <div class="row">${actions}</div>
  </header>`;
}

/** A card whose content reaches its edges, as a table does. @param {string} title @param {Content} content @param {Content} [aside] */
export function panel(title, content, aside) {
  return html`<section class="card" aria-label=${title}>
    <header><h2>${title}</h2>${aside}</header>
    ${content}
  </section>`;
}

/** @param {string} title @param {Content} content @param {Content} [aside] */
export const card = (title, content, aside) =>
  panel(title, html`<div class="body">${content}</div>`, aside);

/** @param {string} title @param {Content} text @param {Content} [action] */
export const empty = (title, text, action) =>
  html`<div class="empty"><h3>${title}</h3><p>${text}</p>${action}</div>`;

/** @param {Tone} tone @param {Content} content */
export function notice(tone, content) {
  return html`<div class="notice ${tone}" role=${tone === "bad" ? "alert" : nothing}>${content}</div>`;
}

/** @param {Error | undefined} error */
export const failure = (error) => (error ? notice("bad", capitalised(error.message)) : nothing);

/**
 * A query's answer once there is one. If an update fails, the last answer stays under a notice.
 * @template T
 * @param {import("../core/live.js").Query<T>} query
 * @param {(value: T) => Content} show
 */
export function loaded(query, show) {
  const { value, error } = query;
  if (value === undefined) {
    const retry = html`<button type="button" @click=${() => query.refresh()}>Try again</button>`;
    return error
      ? html`<div role="alert">${empty(TITLES[error.status] ?? "This could not be loaded", capitalised(error.message), retry)}</div>`
      : html`<p class="loading">Loading…</p>`;
  }
  return html`${staleNotice(error)}${show(value)}`;
}

/** The frame reports an outage, once for the whole page. @param {import("../core/api.js").ApiError | undefined} error */
export function staleNotice(error) {
  return error && !error.isOutage
    ? notice("warn", `Not up to date. ${capitalised(error.message)}`)
    : nothing;
}

/** @type {Record<string, string>} */
const TITLES = { NOT_FOUND: "Not found", PERMISSION_DENIED: "You have no access to this" };

/**
 * @template T
 * @typedef {{title: Content, cell: (row: T) => Content, kind?: "number" | "narrow" | "steady" | "wrap"}} Column
 */

/**
 * A row keeps its elements, and with them focus and selection, for as long as its key is listed.
 * @template T
 * @param {T[]} rows
 * @param {(row: T, index: number) => string} key
 * @param {(Column<T> | false)[]} columns
 */
export function table(rows, key, columns) {
  const shown = columns.filter((column) => column !== false);
  const cells = (/** @type {T} */ row) =>
    shown.map(({ cell, kind }) => html`<td class=${kind ?? nothing}>${cell(row)}</td>`);
  return html`<div class="scroll">
    <table class="list">
      <thead>
        <tr>${shown.map(({ title, kind }) => html`<th scope="col" class=${kind ?? nothing}>${title}</th>`)}</tr>
      </thead>
      <tbody>${repeat(rows, key, (/** @type {T} */ row) => html`<tr>${cells(row)}</tr>`)}</tbody>
    </table>
  </div>`;
}

/** A title for a column whose meaning is plain to see. @param {string} text */
export const unseen = (text) => html`<span class="unseen">${text}</span>`;

/** @param {import("../core/paging.js").Pages} pages */
export function pager(pages, [back, forward] = ["Previous", "Next"]) {
  const isLast = !pages.value?.next;
  if (pages.isFirst && isLast) return nothing;
  return html`<footer class="row end">
    <button class="small" aria-disabled=${pages.isFirst} @click=${() => pages.back()}>${icon("left")}${back}</button>
    <button class="small" aria-disabled=${isLast} @click=${() => pages.forward()}>${forward}${icon("right")}</button>
  </footer>`;
}

/** Names and their values. Those without a value are left out. @param {Content[][]} pairs */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return html`<dl class="facts">${given.map(([name, value]) => html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;
}

/**
 * One large number.
 * @param {string} title
 * @param {string} value
 * @param {Content} remark
 * @param {{tone?: Tone | false, href?: string}} [more]
 */
export function figure(title, value, remark, { tone, href } = {}) {
  return html`<a class="card figure ${tone || ""}" href=${href ?? nothing}>${title}<strong>${value}</strong><small>${remark}</small></a>`;
}

/** @param {string} href @param {string} text */
export const createButton = (href, text) =>
  html`<a class="button primary" data-create href=${href}>${icon("plus")}${text}</a>`;
