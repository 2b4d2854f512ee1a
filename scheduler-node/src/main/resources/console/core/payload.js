// Payloads are bytes, which the API carries as base64.

/** @param {string} [payload] */
export const payloadBytes = (payload = "") =>
  Uint8Array.from(atob(payload), (c) => c.charCodeAt(0));

/**
 * @param {string} [payload]
 * @returns {string | undefined} Undefined unless it is UTF-8.
 */
export function payloadText(payload) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(payloadBytes(payload));
  } catch {
    return undefined;
  }
}

/** @param {string} text */
export function toPayload(text) {
  return btoa(
    Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(""),
  );
}
