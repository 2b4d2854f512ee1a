// Addresses. All that a link should bring back is in the fragment: `#/schedules?ns=billing&q=tax`.

/** @typedef {Record<string, string | undefined>} Query Empty values are left out of an address. */

/** The API's word for every namespace. */
export const ALL = "-";

function address() {
  return new URL(`http://console/${location.hash.replace(/^#?\/*/, "")}`);
}

/** The current address's path, in its parts. Of a name's characters, only the colon is escaped. */
export function path() {
  return address().pathname.replace(/%3A/gi, ":").split("/").filter(Boolean);
}

/** @param {string} key */
export function parameter(key) {
  return address().searchParams.get(key) ?? "";
}

/** The namespace that the console is narrowed to, or ALL. */
export function scope() {
  return parameter("ns") || ALL;
}

/**
 * A link to a page, which keeps the current namespace.
 * @param {string} to
 * @param {Query} [query]
 */
export function link(to, query = {}) {
  const given = Object.entries({ ns: parameter("ns"), ...query }).filter(([, value]) => value);
  const search = new URLSearchParams(/** @type {string[][]} */ (given)).toString();
  return `#/${to}${search && "?"}${search}`;
}

/**
 * Notes a filter or a view in the address, without leaving the page.
 * @param {Query} changes
 */
export function remember(changes) {
  const query = { ...Object.fromEntries(address().searchParams), ...changes };
  history.replaceState(null, "", link(address().pathname.slice(1), query));
}

/** Leaves the page at once, where setting `location.hash` would leave it a little later. @param {string} href From `link`. */
export function go(href) {
  const oldURL = location.href;
  history.pushState(null, "", href);
  dispatchEvent(new HashChangeEvent("hashchange", { oldURL }));
}
