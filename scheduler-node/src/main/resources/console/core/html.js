// The one door to lit-html, which the build unpacks into vendor/. A value in a template becomes
// text or an attribute's value, never markup.

export { html, nothing, render, svg } from "../vendor/lit-html.js";
export { keyed } from "../vendor/directives/keyed.js";
export { live } from "../vendor/directives/live.js";
export { repeat } from "../vendor/directives/repeat.js";

/** @typedef {unknown} Content Whatever a template can hold: text, a template, or a list of them. */
