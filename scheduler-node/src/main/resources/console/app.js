// Starts the console, and opens the page that the address names.

import { get } from "./core/api.js";
import { keyed } from "./core/html.js";
import { Query, refreshAll } from "./core/live.js";
import { ALL, path } from "./core/routes.js";
import { mount, redraw, redrawAndFocus, unfold } from "./core/screen.js";
import { openSession, session } from "./core/session.js";
import { startTheme } from "./core/theme.js";
import { findPage } from "./pages/index.js";
import { signInPage } from "./pages/sign-in.js";
import { closeDialog } from "./parts/overlays.js";
import { shell } from "./parts/shell.js";
import { startShortcuts } from "./parts/shortcuts.js";

const NAMESPACES_PERIOD = 30_000;

/** @type {import("./pages/index.js").Page | undefined} */
let page;
let leaving = new AbortController();
/** @type {Query<import("./core/api.js").Message> | undefined} */
let namespaces;
/** Whom the page was opened for. It outlives an expired token, with what was typed into it. */
let openedFor = "";

const isAdmitted = () => session.state === "open";

function openPage() {
  leaving.abort();
  leaving = new AbortController();
  closeDialog();
  // The keyboard would otherwise fall back to the very top, with the element that it was on.
  /** @type {HTMLElement | null} */ (document.querySelector("main:focus-within"))?.focus();
  page = findPage(path(), leaving.signal);
  document.title = `${page.title} · Belfry`;
  scrollTo(0, 0);
  redraw();
}

async function enter() {
  await openSession();
  if (!isAdmitted()) return redrawAndFocus("#token");
  refreshAll();
  namespaces ??= new Query(
    new AbortController().signal,
    (signal) => get("overview", { namespace: ALL, window: "60s" }, signal),
    NAMESPACES_PERIOD,
  );
  const caller = session.cluster?.caller?.name ?? "";
  if (!page || caller !== openedFor) openPage();
  openedFor = caller;
}

addEventListener("hashchange", (event) => {
  if (page?.isUnsaved?.() && !confirm("Leave without saving your changes?")) {
    history.pushState(null, "", event.oldURL);
    redraw();
  } else if (isAdmitted()) {
    openPage();
  } else {
    page = undefined;
  }
});

addEventListener("beforeunload", (event) => {
  if (page?.isUnsaved?.()) event.preventDefault();
});

// A browser cannot point at an invalid field in a folded section.
addEventListener("invalid", (event) => unfold(/** @type {Element} */ (event.target)), true);

const gate = signInPage(enter);
mount(() => {
  if (!page || !isAdmitted()) return gate();
  const names = namespaces?.value?.namespaces.map((/** @type {{name: string}} */ { name }) => name);
  return shell(keyed(page, page.view()), names ?? []);
});
startTheme();
startShortcuts();
enter();
