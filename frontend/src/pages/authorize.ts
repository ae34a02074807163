/** Consent to an app's OAuth sign-in. */

import { html } from "lit";
import { customElement } from "lit/decorators.js";
import { t } from "../i18n";
import { Page } from "../page";
import { profileField } from "../parts/client-form";
import { alert, button, card, field, nameInput, submitting } from "../parts/controls";
import { command } from "../session";
import type { Profile } from "../types";

interface SignIn {
  client_name: string;
  redirect_host: string;
  identified_by: "document" | "preset" | "registration";
  profile: Profile;
  name: string;
}

@customElement("steward-authorize")
export class Authorize extends Page<SignIn> {
  protected follows = "nothing" as const;

  protected async load() {
    const signIn = await command<SignIn>("oauth/request", { request_id: this.subject });
    return { ...signIn, name: signIn.client_name.slice(0, 64) };
  }

  private decide(approve: boolean) {
    const { name, profile } = this.data!;
    return this.act(async () => {
      const answer = { request_id: this.subject, approve, ...(approve && { name, profile }) };
      location.assign((await command<{ redirect: string }>("oauth/decide", answer)).redirect);
    });
  }

  protected view(signIn: SignIn) {
    const { client_name, identified_by, redirect_host } = signIn;
    return card(
      t("authorize.title", { name: client_name }),
      html`<form @submit=${submitting(() => this.decide(true))}>
        <p class="lead">${t("authorize.redirect")} <b>${redirect_host}</b></p>
        ${alert(identified_by === "preset" ? "info" : "warning", `${t(`authorize.${identified_by}`)} ${t("authorize.caution")}`)}
        ${field(
          t("name"),
          nameInput(signIn.name, (name) => (this.data = { ...signIn, name })),
        )}
        ${profileField(signIn.profile, (profile) => (this.data = { ...signIn, profile }))}
        <div class="actions">
          ${button(t("approvals.deny"), () => this.decide(false), "danger", this.busy)}
          <button class="filled" ?disabled=${this.busy}>${t("authorize.allow")}</button>
        </div>
      </form>`,
    );
  }
}
