import { html } from "../core/html.js";

const CIRCLE = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const PATHS = {
  overview: "M4 20V12M9.3 20V5M14.7 20V14M20 20V9",
  clock: `${CIRCLE}M12 7v5l3.5 2`,
  calendar: "M4 6h16v14H4zM4 10.5h16M8.5 3.5V7M15.5 3.5V7",
  queue: "M4 6.5h16M4 12h16M4 17.5h9",
  letter: "M3.5 5.5h17v13h-17zM3.5 7l8.5 6.5L20.5 7",
  cluster: "M4 4h16v6.5H4zM4 13.5h16V20H4zM7.5 7.2h.1M7.5 16.8h.1",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  play: "M7 5l12 7-12 7z",
  pause: "M8.5 5v14M15.5 5v14",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  theme: `${CIRCLE}M12 3v18M12 8l5-3M12 13l8-4.5M12 18l8.5-5`,
  keyboard: "M3 6.5h18v11H3zM7 10.5h.1M12 10.5h.1M17 10.5h.1M8.5 14h7",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
};

/** @typedef {keyof typeof PATHS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
