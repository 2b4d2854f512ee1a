// The whole screen is one function of the state. Whoever changes the state calls `redraw`.

import { render } from "./html.js";

/** @type {() => import("./html.js").Content} */
let view = () => "";
let pending = false;

/** @param {typeof view} wholeScreen */
export function mount(wholeScreen) {
  view = wholeScreen;
  redraw();
}

/** Draws once the current task has made all its changes. Only what differs is touched. */
export function redraw() {
  if (pending) return;
  pending = true;
  queueMicrotask(() => {
    pending = false;
    render(view(), document.body);
  });
}

/**
 * Draws, and then gives the keyboard to the first element that matches.
 * @param {string} selector
 */
export function redrawAndFocus(selector) {
  redraw();
  setTimeout(() => {
    const element = /** @type {HTMLElement | null} */ (document.querySelector(selector));
    unfold(element);
    element?.focus();
  });
}

/** Opens the folded section that holds an element, if one does. @param {Element | null} element */
export function unfold(element) {
  element?.closest("details")?.toggleAttribute("open", true);
}
