/** A client's address and secrets, and the text to paste into its app. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { named, t } from "../i18n";
import { Part } from "../page";
import { command } from "../session";
import type { Access, Auth } from "../types";
import { APPS, OTHER_APP } from "./apps";
import { alert, type Choice, field, hint, iconButton, select } from "./controls";

/** A client, or without an id, the address at which any app can sign in. */
export interface WayIn extends Access {
  client_id?: string;
  name: string;
  auth: Auth;
  app?: string;
}

const CHOICES = [...APPS, OTHER_APP];

/** The app that a client is named after, such as "Claude Code" for "My claude code". */
const namedAfter = (name: string) =>
  APPS.filter((it) => name.toLowerCase().includes(it.name.toLowerCase()))
    .sort((a, b) => b.name.length - a.name.length)
    .at(0);

/** The MCP TypeScript SDK, which most apps use, sends a token request to no other address. */
function allowsSignIn(address: string): boolean {
  const { protocol, hostname } = new URL(address);
  return protocol === "https:" || ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
}

@customElement("steward-setup")
export class Setup extends Part {
  @property({ attribute: false }) client!: WayIn;
  @property({ attribute: false }) addresses: Record<string, string> = {};
  /** An app that the owner picked on the way here. */
  @property() picked = "";
  @state() private appName = "";
  @state() private place = "";
  @state() private copied = "";

  connectedCallback(): void {
    super.connectedCallback();
    if (CHOICES.some((it) => it.name === this.picked)) void this.choose(this.picked);
  }

  /** The choice is kept with the client, so that its steps open on the same app next time. */
  private async choose(app: string): Promise<void> {
    const { client_id } = this.client;
    this.appName = app;
    if (!client_id) return;
    const lead = t("not_saved_item", { name: t("setup.app") });
    await this.attempt(lead, () => command("clients/update", { client_id, app }));
  }

  private async copy(text: string, source: Element): Promise<void> {
    // Browsers offer the clipboard API over HTTPS only, and most homes use plain HTTP inside.
    getSelection()?.selectAllChildren(source);
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else if (!document.execCommand("copy")) return;
    this.copied = text;
  }

  private copyable(id: string, label: string, text?: string) {
    if (!text) return nothing;
    const copy = () =>
      this.act(t("not_done"), () => this.copy(text, this.querySelector(`#${id}`)!));
    const done = this.copied === text;
    return html`<h3>${label}</h3>
      <div class="copyable">
        <pre id=${id}>${text}</pre>
        ${iconButton(done ? "check" : "content-copy", t(done ? "copied" : "copy", { name: label }), copy)}
      </div>`;
  }

  protected render() {
    const { client } = this;
    const { auth } = client;
    const chosen =
      CHOICES.find((it) => it.name === (this.appName || client.app)) ?? namedAfter(client.name);
    const app = chosen ?? OTHER_APP;
    const bases: Record<string, string> = { ...this.addresses };
    if (!Object.values(bases).includes(location.origin)) bases.browser = location.origin;
    // Signing in needs Home Assistant's own web server.
    if (auth === "oauth") delete bases.lan;
    const fit = Object.keys(bases).filter((it) => auth !== "oauth" || allowsSignIn(bases[it]));
    const usual =
      !app.hosted && fit.includes("local") ? "local" : (fit[0] ?? Object.keys(bases)[0]);
    const place = this.place in bases ? this.place : usual;
    const url = bases[place] + client.path;
    const key = auth === "key" ? (client.key ?? "YOUR_KEY") : undefined;
    const apps = CHOICES.map((it): Choice => [
      it.name,
      it === OTHER_APP ? t("setup.other") : it.name,
    ]);
    if (!chosen) apps.unshift(["", t("setup.choose")]);
    const places = Object.keys(bases).map((it): Choice => [it, named("place", it)]);
    const unreachable = app.hosted && (place === "local" || !url.startsWith("https:"));
    return html`<div class="grid">
        ${field(
          t("setup.app"),
          select(apps, chosen?.name ?? "", (it) => this.choose(it)),
        )}
        ${field(
          t("setup.address"),
          select(places, place, (it) => (this.place = it)),
        )}
      </div>
      ${this.notice()}
      ${unreachable ? alert("warning", t("setup.needs_public", { app: app.name })) : nothing}
      ${app.hosted || fit.includes(place) ? nothing : alert("warning", t("setup.needs_https"))}
      ${app.hosted && key ? alert("warning", t("setup.no_key", { app: app.name })) : nothing}
      <p>${t(chosen?.steps ?? "setup.choose_about", { file: app.file ?? "" })}</p>
      ${this.copyable("text", app.name, app.text?.(url, auth, key))}
      ${this.copyable("url", "URL", url)} ${this.copyable("key", t("auth.key"), client.key)}
      ${this.copyable("oauth-id", t("setup.client_id"), client.oauth_client_id)}
      ${this.copyable("oauth-secret", t("setup.client_secret"), client.oauth_client_secret)}
      ${this.copyable("redirects", t("client.redirects"), client.redirect_uris?.join("\n"))}
      ${client.key || client.oauth_client_secret ? alert("info", t("setup.once")) : nothing}
      ${hint(t(`setup.about_${auth}`))}`;
  }
}
