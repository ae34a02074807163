/** Adding a client, or changing one. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "../i18n";
import { loadNames } from "../names";
import { Page, pick } from "../page";
import { command, newId } from "../session";
import { type Access, type Auth, type Client, type Profile, PROFILES } from "../types";
import {
  button,
  type Choice,
  disclosure,
  field,
  input,
  nameInput,
  select,
  timeInput,
  toggle,
} from "./controls";
import { confirmation, footer, form, isComplete, submitButton } from "./form";
import { visibility } from "./selection";
import type { WayIn } from "./setup";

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
type Options = typeof NEW;
type Verb = "create" | "update" | "rotate" | "revoke";

export const profileChoices = () => PROFILES.map((it): Choice => [it, t(`profile.${it}`)]);

export const profileField = (profile: Profile, set: (profile: Profile) => unknown) =>
  field(
    t("client.profile"),
    select(profileChoices(), profile, (it) => set(it as Profile)),
    t(`profile.${profile}_about`),
  );

@customElement("steward-client-form")
export class ClientForm extends Page<unknown> {
  /** As it is stored now, so an edit from another tab shows in the fields not touched here. */
  @property({ attribute: false }) client?: Client;
  /** Gets the way in of a new client, or of one whose secret was replaced. */
  @property({ attribute: false }) done!: (made?: WayIn) => unknown;
  @state() private changes: Partial<Options> = {};
  @state() private auth: Auth = "webhook";
  @state() private doubt?: "rotate" | "revoke";
  /** What each changed field held when it was first touched. */
  private seen: Partial<Options> = {};
  private redirects = "";
  private once = newId();

  protected load() {
    return loadNames();
  }

  private get draft() {
    return { ...(this.client ?? NEW), ...this.changes };
  }

  private set<K extends keyof Options>(key: K) {
    return (value: Options[K]) => {
      this.seen = { [key]: this.draft[key], ...this.seen };
      this.changes = { ...this.changes, [key]: value };
    };
  }

  private fields(verb: Verb): object {
    const { client, changes, seen, auth } = this;
    const once = `${verb}-${this.once}`;
    const redirect_uris = auth === "oauth" ? (this.redirects.match(/\S+/g) ?? []) : undefined;
    if (!client) return { profile: NEW.profile, ...changes, auth, redirect_uris, once };
    const { client_id } = client;
    if (verb === "revoke") return { client_id, once };
    return { client_id, ...changes, seen, ...(verb === "rotate" && { once }) };
  }

  private async send(verb: Verb): Promise<void> {
    const failure = await this.act(t(verb === "revoke" ? "not_done" : "not_saved"), async () => {
      const access = await command<Access>(`clients/${verb}`, this.fields(verb));
      const isNew = verb === "create" || verb === "rotate";
      this.done(isNew ? { auth: this.auth, ...this.draft, ...access } : undefined);
    });
    if (failure?.code !== "conflict" || !this.client) return;
    // The owner has now been told, so the next Save wins. What is hidden merges by itself.
    const { visibility: _, ...single } = pick<Options>(this.client, this.changes);
    this.seen = { ...this.seen, ...single };
  }

  private ask(doubt?: "rotate" | "revoke"): void {
    this.doubt = doubt;
    this.forget();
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

  protected view() {
    const { draft, client, doubt } = this;
    if (doubt) {
      const question = t(`client.${doubt}_about`, { name: client!.name });
      return confirmation(
        question,
        t(`client.${doubt}`),
        () => this.send(doubt),
        () => this.ask(),
        this.notice(),
      );
    }
    const rotate = async () =>
      (await isComplete(this.querySelector("form")!)) && this.ask("rotate");
    const others = [
      button(t("client.revoke"), () => this.ask("revoke"), "danger"),
      button(t("client.rotate"), rotate),
    ];
    const content = html`${field(t("name"), nameInput(draft.name, this.set("name")))}
    ${profileField(draft.profile, this.set("profile"))} ${client ? nothing : this.authFields()}
    ${field(t("client.expires"), timeInput(draft.expires, this.set("expires")))}
    ${toggle(t("client.compact"), t("client.compact_about"), draft.compact, this.set("compact"))}
    ${toggle(t("client.cameras"), t("client.cameras_about"), draft.cameras, this.set("cameras"))}
    ${draft.profile === "read" ? nothing : toggle(t("client.code"), t("client.code_about"), draft.code, this.set("code"))}
    ${disclosure(t("policy.hidden"), visibility(draft.visibility, this.set("visibility")))}
    ${footer(this.notice(), [client ? others : nothing, submitButton(t(client ? "save" : "add"), this.busy)])}`;
    return form(content, () => this.send(client ? "update" : "create"));
  }
}
