// Full names, which are `namespace/name`.

export const DEFAULT = "default";

/** @param {string} fullName */
export const namespaceOf = (fullName) =>
  fullName.includes("/") ? fullName.split("/")[0] : DEFAULT;

/** @param {string} fullName */
export const shortName = (fullName) => fullName.slice(fullName.indexOf("/") + 1);

/**
 * The full name of a calendar, queue or follow-up that a schedule names.
 * @param {string} schedule
 * @param {string} name
 */
export const beside = (schedule, name) => `${namespaceOf(schedule)}/${shortName(name)}`;
