// Numbers and the API's constants in plain words.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @typedef {number | string | undefined} Count The API sends 64-bit counts as strings. */

/** @param {Count} count */
export const countText = (count) => whole.format(Number(count ?? 0));

/** `1.25K`. @param {Count} count */
export const compactText = (count) => short.format(Number(count ?? 0));

/** `1 run` or `3 runs`. @param {Count} count @param {string} noun */
export const counted = (count, noun) =>
  `${countText(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** A text that starts with a name, such as `billing/report`, stays as it is. @param {string} text */
export const capitalised = (text) =>
  text.replace(/^[a-z](?=[a-z]*[,:]?( |$))/, (first) => first.toUpperCase());

/**
 * `Buffer one` for `OVERLAP_POLICY_BUFFER_ONE`.
 * @param {string} constant
 * @param {string} prefix Such as `OVERLAP_POLICY`.
 */
export function constantText(constant, prefix) {
  return capitalised(
    constant
      .slice(prefix.length + 1)
      .toLowerCase()
      .replaceAll("_", " "),
  );
}
