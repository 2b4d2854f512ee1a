// Calls to the node that served the page. docs/http.md describes the API.

/** @typedef {Record<string, any>} Message One of the API's messages, as JSON. */

const TOKEN = "belfry-token";

/** Fires `refused` when the node no longer accepts the caller. */
export const credentials = new EventTarget();

export class ApiError extends Error {
  /** @param {Message} error The `error` of an answer. */
  constructor({ status, message, details = [] }) {
    const violations = details.flatMap(
      (/** @type {Message} */ detail) => detail.fieldViolations ?? [],
    );
    // The message of a violation starts with the API's name for the field, which no form shows.
    super(violations[0]?.description ?? message);
    /** @type {string} A gRPC code, such as `NOT_FOUND`. */
    this.status = status;
    /** @type {{field: string, description: string}[]} */
    this.violations = violations;
  }

  get isOutage() {
    return this.status === "UNAVAILABLE";
  }
}

export const storedToken = () => sessionStorage.getItem(TOKEN) ?? localStorage.getItem(TOKEN);

/** @param {string} token @param {boolean} lasting Whether it outlives this tab. */
export function storeToken(token, lasting) {
  forgetToken();
  (lasting ? localStorage : sessionStorage).setItem(TOKEN, token);
}

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
  localStorage.removeItem(TOKEN);
}

/**
 * The path of one thing, in the API and in the console's own addresses.
 * @param {"schedules" | "calendars" | "queues"} collection
 * @param {string} fullName
 */
export const pathOf = (collection, fullName) =>
  [collection, ...fullName.split("/")].map(encodeURIComponent).join("/");

/** @param {string} path @param {Message} [query] @param {AbortSignal} [signal] */
export const get = (path, query, signal) => call("GET", path, query, undefined, signal);

/** @param {Message} request @param {AbortSignal} signal */
export const preview = (request, signal) => call("POST", "schedules:preview", {}, request, signal);

/** Calls a verb, such as `schedules/a/b:pause`. @param {string} path @param {Message} [request] */
export const act = (path, request) =>
  call("POST", path, {}, { ...request, requestId: requestId() });

/**
 * Creates, changes or deletes.
 * @param {"POST" | "PATCH" | "PUT" | "DELETE"} method
 * @param {string} path
 * @param {Message} query
 * @param {Message} [body]
 */
export const write = (method, path, query, body) =>
  call(method, path, { ...query, requestId: requestId() }, body);

/** A browser sends a request again by itself if a connection breaks; this makes that harmless. */
const requestId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * @param {string} method
 * @param {string} path
 * @param {Message} [query]
 * @param {Message} [body]
 * @param {AbortSignal} [signal]
 * @returns {Promise<Message>} Rejects with an ApiError.
 */
async function call(method, path, query = {}, body, signal) {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([key, values]) =>
      [values ?? []].flat().map((value) => [key, value]),
    ),
  );
  const token = storedToken();
  const headers = {
    "Belfry-Actor": "console",
    ...(body && { "Content-Type": "application/json" }),
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const answer = await fetch(`v1/${path}?${search}`, {
    method,
    headers,
    signal,
    body: JSON.stringify(body),
  })
    .then((response) => response.json())
    .catch(() => ({ error: { status: "UNAVAILABLE", message: "The node does not answer." } }));
  if (!answer.error) return answer;
  if (answer.error.status === "UNAUTHENTICATED") credentials.dispatchEvent(new Event("refused"));
  throw new ApiError(answer.error);
}
