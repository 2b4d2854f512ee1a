// Who is looking, and what they may do. The node decides; this only hides what it would refuse.

import { credentials, forgetToken, get } from "./api.js";
import { ALL } from "./routes.js";
import { redraw } from "./screen.js";

export const session = {
  /** @type {import("./api.js").Message | undefined} As at sign-in. Unset until then. */
  cluster: undefined,
  /** @type {"opening" | "open" | "signed out" | "unreachable"} */
  state: "opening",
  /** Why it is not open, unless it is just that nobody has signed in. */
  problem: "",
};

/** Asks the node who the caller is. */
export async function openSession() {
  try {
    const { authentication, caller } = await get("session");
    if (authentication && !caller) {
      close("");
    } else if (authentication && caller.viewer.length === 0) {
      close(
        `${caller.name} may not view any namespace. The console needs the role viewer, editor or admin.`,
      );
    } else {
      Object.assign(session, { cluster: await get("cluster"), state: "open", problem: "" });
    }
  } catch (error) {
    const { status, message } = /** @type {import("./api.js").ApiError} */ (error);
    if (status === "UNAUTHENTICATED" || status === "PERMISSION_DENIED") close(message);
    else Object.assign(session, { state: "unreachable", problem: message });
  }
  redraw();
}

/** @param {string} problem */
function close(problem) {
  forgetToken();
  Object.assign(session, { cluster: undefined, state: "signed out", problem });
}

export function signOut() {
  forgetToken();
  location.reload();
}

/**
 * @param {"viewer" | "editor" | "admin"} role
 * @param {string} namespace A namespace, `*` for every one, or ALL for at least one.
 */
export function may(role, namespace) {
  const granted = session.cluster?.caller?.[role] ?? ["*"];
  return namespace === ALL
    ? granted.length > 0
    : granted.includes("*") || granted.includes(namespace);
}

/** The strongest role that the caller has anywhere. */
export const topRole = () =>
  /** @type {const} */ (["admin", "editor", "viewer"]).find((role) => may(role, ALL));

/** Where something new should go. @param {string} preferred A namespace, or ALL. */
export function editableNamespace(preferred) {
  const candidates = [preferred, "default", ...(session.cluster?.caller?.editor ?? [])];
  return candidates.find((namespace) => namespace !== ALL && may("editor", namespace)) ?? "default";
}

credentials.addEventListener("refused", () => {
  if (session.state !== "open") return;
  close("Your token is no longer accepted. Sign in again to go on where you were.");
  redraw();
});
