/** Consent to an app's OAuth sign-in. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { moment, t } from "../i18n";
import { Page } from "../page";
import { profileField } from "../parts/client-form";
import {
  alert,
  button,
  card,
  type Choice,
  field,
  nameInput,
  select,
  timeInput,
} from "../parts/controls";
import { footer, form, submitButton } from "../parts/form";
import { command } from "../session";
import { Steady } from "../taps";
import { type Client, type Profile, PROFILES } from "../types";

type Known = Pick<Client, "client_id" | "name" | "profile" | "expires" | "expired"> & {
  sign_ins: number;
};

interface SignIn {
  client_name: string;
  redirect_host: string;
  identified_by: "document" | "preset" | "registration";
  profile: Profile;
  /** The clients that this app already is. */
  clients: Known[];
}

interface Answer {
  /** Empty for a new client. */
  client_id: string;
  name: string;
  profile: Profile;
  expires: number | null;
}

@customElement("steward-authorize")
export class Authorize extends Page<SignIn> {
  @state() private changes: Partial<Answer> = {};
  protected follows = "nothing" as const;
  private steady = new Steady(this);

  protected load() {
    return command<SignIn>("oauth/request", { request_id: this.subject });
  }

  private get known(): Known | undefined {
    const { clients } = this.data!;
    const id = this.changes.client_id ?? clients[0]?.client_id;
    return clients.find((it) => it.client_id === id);
  }

  private get answer() {
    const { client_name, profile } = this.data!;
    const name = client_name.slice(0, 64);
    return { name, profile: this.known?.profile ?? profile, expires: null, ...this.changes };
  }

  private edit(change: Partial<Answer>): void {
    this.changes = { ...this.changes, ...change };
  }

  private decide(approve: boolean) {
    const { known } = this;
    const { name, profile, expires } = this.answer;
    const who = known
      ? { client_id: known.client_id, ...(known.expired && { expires }) }
      : { name, as_new: true };
    return this.act(t("not_done"), async () => {
      const fields = { request_id: this.subject, approve, ...(approve && { profile, ...who }) };
      location.assign((await command<{ redirect: string }>("oauth/decide", fields)).redirect);
    });
  }

  private clientField({ clients, identified_by }: SignIn) {
    const choices = clients.map((it): Choice => [it.client_id, it.name]);
    if (identified_by !== "preset") choices.push(["", t("authorize.new")]);
    const choose = (client_id: string) => (this.changes = { client_id });
    const about = t(this.known ? "authorize.same_about" : "authorize.new_about");
    return field(
      t("authorize.client"),
      select(choices, this.known?.client_id ?? "", choose),
      about,
    );
  }

  private warnings({ name, profile, expired, expires, sign_ins }: Known) {
    const isRaised = PROFILES.indexOf(this.answer.profile) > PROFILES.indexOf(profile);
    const renewal = () => [
      alert("warning", t("authorize.expired", { name, when: moment(expires!) })),
      field(
        t("client.expires"),
        timeInput(this.answer.expires, (at) => this.edit({ expires: at })),
      ),
    ];
    return html`${isRaised && sign_ins ? alert("warning", t("authorize.raised", { name })) : nothing}
    ${expired ? renewal() : nothing}`;
  }

  protected view(signIn: SignIn) {
    const { client_name, identified_by, redirect_host } = signIn;
    const { known, answer } = this;
    const held = this.busy || !this.steady.ready;
    const content = html`<p class="lead">${t("authorize.redirect")} <b>${redirect_host}</b></p>
      ${alert(identified_by === "preset" ? "info" : "warning", `${t(`authorize.${identified_by}`)} ${t("authorize.caution")}`)}
      ${signIn.clients.length ? this.clientField(signIn) : nothing}
      ${
        known
          ? nothing
          : field(
              t("name"),
              nameInput(answer.name, (name) => this.edit({ name })),
            )
      }
      ${profileField(answer.profile, (profile) => this.edit({ profile }))}
      ${known ? this.warnings(known) : nothing}
      ${footer(nothing, [
        button(t("approvals.deny"), () => this.decide(false), "danger", held),
        submitButton(t(known?.expired ? "authorize.renew" : "authorize.allow"), held),
      ])}
      ${this.notice()}`;
    return card(
      t("authorize.title", { name: client_name }),
      form(content, () => this.decide(true)),
    );
  }
}
