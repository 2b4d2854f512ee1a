// The frame around every page.

import { storedToken } from "../core/api.js";
import { html, nothing } from "../core/html.js";
import { isLive, isLoading, outage, toggleLive } from "../core/live.js";
import { ALL, go, link, path, scope } from "../core/routes.js";
import { redrawAndFocus } from "../core/screen.js";
import { session, signOut, topRole } from "../core/session.js";
import { isDark, toggleTheme } from "../core/theme.js";
import { viewerZone } from "../core/time.js";
import { capitalised } from "../core/words.js";
import { notice } from "./boxes.js";
import { inputOf, optionList } from "./fields.js";
import { icon } from "./icons.js";
import { overlays } from "./overlays.js";
import { sections } from "./sections.js";
import { showShortcuts } from "./shortcuts.js";

export const brand = () =>
  html`<a class="brand" href=${link("")}><img src="icon.svg" alt="" width="26" height="26" />Belfry</a>`;

/**
 * @param {import("../core/html.js").Content} page
 * @param {string[]} namespaces Those to choose from.
 */
export function shell(page, namespaces) {
  const [current = ""] = path();
  const narrow = (/** @type {Event} */ event) => {
    const { value } = inputOf(event);
    go(link(current, { ns: value === ALL ? "" : value }));
  };
  const caller = session.cluster?.caller;
  return html`<div class="shell">
      <div class="side">
        <div>
          <button class="skip" @click=${() => redrawAndFocus("main")}>Skip to the page</button>
          ${brand()}
          <select aria-label="Namespace shown" @change=${narrow}>
            ${optionList([[ALL, "All namespaces"], ...namespaces.map((name) => [name, name])], scope())}
          </select>
          <nav aria-label="Sections">
            ${sections().map(
              (
                section,
              ) => html`<a href=${link(section.path)} aria-current=${section.path === current ? "page" : nothing}>
                ${icon(section.icon)}${section.title}
              </a>`,
            )}
          </nav>
          <footer>
            <button class="quiet" title=${isLive() ? "Stop updating pages" : "Update pages again"} @click=${toggleLive}>
              <i class="dot ${isLive() ? "good" : "idle"}"></i>
              <span class="unless-held">Live updates ${isLive() ? "on" : "off"}</span><span class="while-held">Updates wait for you</span>
            </button>
            <button class="quiet" @click=${toggleTheme}>${icon("theme")}${isDark() ? "Light theme" : "Dark theme"}</button>
            <button class="quiet" @click=${showShortcuts}>${icon("keyboard")}Shortcuts</button>
            ${storedToken() ? html`<button class="quiet" @click=${signOut}>${icon("leave")}Sign out</button>` : nothing}
            <small>${caller && html`${caller.name} · ${topRole()}<br />`}Your time: ${viewerZone}</small>
          </footer>
        </div>
      </div>
      <main tabindex="-1" ?data-ready=${!isLoading()}>${outageNotice()}${page}</main>
    </div>
    ${overlays()}`;
}

function outageNotice() {
  const error = outage();
  return error
    ? notice("warn", `This page is not up to date. ${capitalised(error.message)}`)
    : nothing;
}
