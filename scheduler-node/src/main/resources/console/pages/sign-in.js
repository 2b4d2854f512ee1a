// What shows until the node has said who the caller is.

import { storeToken } from "../core/api.js";
import { Form, invalid } from "../core/form.js";
import { html, nothing } from "../core/html.js";
import { session } from "../core/session.js";
import { capitalised } from "../core/words.js";
import { empty, notice } from "../parts/boxes.js";
import { checkField, submitted, textField } from "../parts/fields.js";
import { brand } from "../parts/shell.js";

/** @param {() => Promise<void>} enter Tries to open the session. */
export function signInPage(enter) {
  const form = new Form({ token: "", lasting: false });

  async function signIn() {
    const token = form.values.token.trim();
    if (!/^[!-~]+$/.test(token))
      throw invalid("token", "a token has only ASCII characters, and no spaces");
    storeToken(token, form.values.lasting);
    await enter();
    form.set("token", "");
  }

  const tokenForm = () => html`<form class="body" @submit=${submitted(() => form.submit(signIn))}>
    <h1>Sign in</h1>
    ${session.problem ? notice("bad", capitalised(session.problem)) : nothing}
    ${isSecureContext ? nothing : notice("warn", "This connection is not encrypted, so others on the network can read your token.")}
    ${textField(form, "token", "Token", {
      type: "password",
      required: true,
      hint: html`One from <code>belfry token</code>, or a JWT from your identity provider.`,
    })}
    ${checkField(form, "lasting", "Stay signed in on this browser")}
    <button class="primary" aria-disabled=${form.busy}>Sign in</button>
  </form>`;

  const unreachable = () =>
    empty(
      "Belfry is not available",
      capitalised(session.problem),
      html`<button @click=${enter}>Try again</button>`,
    );

  return () => {
    if (session.state === "opening") return html`<p class="loading">Connecting…</p>`;
    return html`<main class="gate">${brand()}<div class="card">${session.state === "unreachable" ? unreachable() : tokenForm()}</div></main>`;
  };
}
