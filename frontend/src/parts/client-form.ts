/** Adding a client, or changing one. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "../i18n";
import { Page } from "../page";
import { command, messageOf } from "../session";
import { type Access, type Auth, type Client, type Profile, PROFILES } from "../types";
import {
  alert,
  button,
  type Choice,
  field,
  input,
  nameInput,
  select,
  submitting,
  timeInput,
  toggle,
} from "./controls";
import { loadPlaces, type Places, visibility } from "./selection";

const AUTHS = ["webhook", "key", "oauth"] as const;
const NOTHING = { entities: [], areas: [], labels: [], categories: [] };
const NEW = {
  name: "",
  profile: "control" as Profile,
  expires: null as number | null,
  compact: false,
  cameras: false,
  code: false,
  visibility: { hide: NOTHING, allow: NOTHING, exposed_only: false } as Client["visibility"],
};

export const profileChoices = () => PROFILES.map((it): Choice => [it, t(`profile.${it}`)]);

export const profileField = (profile: Profile, set: (profile: Profile) => unknown) =>
  field(
    t("client.profile"),
    select(profileChoices(), profile, (it) => set(it as Profile)),
    t(`profile.${profile}_about`),
  );

@customElement("steward-client-form")
export class ClientForm extends Page<Places> {
  @property({ attribute: false }) client?: Client;
  /** Gets the way in of a new client, or of one whose secret was replaced. */
  @property({ attribute: false }) done!: (made?: {
    name: string;
    auth: Auth;
    access: Access;
  }) => unknown;
  @state() private changes: Partial<typeof NEW> = {};
  @state() private auth: Auth = "webhook";
  @state() private doubt?: "rotate" | "revoke";
  @state() private refusal = "";
  private redirects = "";
  protected follows = "nothing" as const;

  protected load() {
    return loadPlaces();
  }

  private get draft() {
    return { ...(this.client ?? NEW), ...this.changes };
  }

  private set<K extends keyof typeof NEW>(key: K) {
    return (value: (typeof NEW)[K]) => (this.changes = { ...this.changes, [key]: value });
  }

  private send(verb: "create" | "update" | "rotate" | "revoke", fields: object = {}) {
    return this.act(async () => {
      const { client_id, auth = this.auth } = this.client ?? {};
      try {
        const access = await command<Access>(`clients/${verb}`, { client_id, ...fields });
        const isNew = verb === "create" || verb === "rotate";
        this.done(isNew ? { name: this.draft.name, auth, access } : undefined);
      } catch (error) {
        // A toast would lie behind the dialog.
        this.refusal = messageOf(error);
      }
    });
  }

  private submit() {
    if (this.client) return this.send("update", this.changes);
    const redirect_uris = this.auth === "oauth" ? this.redirects.match(/\S+/g) : undefined;
    return this.send("create", {
      profile: NEW.profile,
      ...this.changes,
      auth: this.auth,
      ...(redirect_uris && { redirect_uris }),
    });
  }

  private confirmation(verb: "rotate" | "revoke") {
    return html`<p>${t(`client.${verb}_about`, { name: this.client!.name })}</p>
      <div class="actions">
        ${button(t("cancel"), () => (this.doubt = undefined))}
        ${button(t(`client.${verb}`), () => this.send(verb), "filled danger", this.busy)}
      </div>`;
  }

  private authFields() {
    const choices = AUTHS.map((it): Choice => [it, t(`auth.${it}`)]);
    const redirects = input(this.redirects, (it) => (this.redirects = it));
    return html`${field(
      t("client.auth"),
      select(choices, this.auth, (it) => (this.auth = it as Auth)),
      t(`auth.${this.auth}_about`),
    )}
    ${this.auth === "oauth" ? field(t("client.redirects"), redirects, t("client.redirects_about")) : nothing}`;
  }

  protected view(places: Places) {
    const { draft, client } = this;
    const refusal = this.refusal ? alert("error", this.refusal) : nothing;
    if (this.doubt) return html`${refusal}${this.confirmation(this.doubt)}`;
    return html`<form @submit=${submitting(() => this.submit())}>
      ${field(t("name"), nameInput(draft.name, this.set("name")))}
      ${profileField(draft.profile, this.set("profile"))} ${client ? nothing : this.authFields()}
      ${field(t("client.expires"), timeInput(draft.expires, this.set("expires")))}
      ${toggle(t("client.compact"), t("client.compact_about"), draft.compact, this.set("compact"))}
      ${toggle(t("client.cameras"), t("client.cameras_about"), draft.cameras, this.set("cameras"))}
      ${draft.profile === "read" ? nothing : toggle(t("client.code"), t("client.code_about"), !!draft.code, this.set("code"))}
      <details>
        <summary>${t("policy.hidden")}</summary>
        ${visibility(places, draft.visibility, this.set("visibility"))}
      </details>
      ${refusal}
      <div class="actions">
        ${
          client
            ? [
                button(t("client.revoke"), () => (this.doubt = "revoke"), "danger"),
                button(t("client.rotate"), () => (this.doubt = "rotate")),
              ]
            : nothing
        }
        <button class="filled" ?disabled=${this.busy}>${t(client ? "save" : "add")}</button>
      </div>
    </form>`;
  }
}
