// A grid of buttons is one stop for Tab; arrow keys move within it.

/**
 * @param {number} columns
 * @returns {(event: KeyboardEvent) => HTMLButtonElement | undefined} Gives the button moved to.
 */
export function arrowKeys(columns) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
  return (event) => {
    if (!(event.key in steps)) return undefined;
    event.preventDefault();
    const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button")];
    const next = buttons[buttons.findIndex((button) => button === event.target) + steps[event.key]];
    next?.focus();
    return next;
  };
}
