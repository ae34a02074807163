/** A client's address and secrets, and the text to paste into its app. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { named, t } from "../i18n";
import { Part } from "../page";
import type { Access, Auth } from "../types";
import { APPS } from "./apps";
import { alert, type Choice, field, hint, iconButton, select } from "./controls";

@customElement("steward-setup")
export class Setup extends Part {
  @property({ attribute: false }) access!: Access;
  @property() auth: Auth = "webhook";
  @property({ attribute: false }) addresses: Record<string, string> = {};
  @state() private appName = APPS[0].name;
  @state() private place = "";
  @state() private copied = "";

  private async copy(text: string, source: Element): Promise<void> {
    // Browsers offer the clipboard API over HTTPS only, and most homes use plain HTTP inside.
    getSelection()?.selectAllChildren(source);
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else if (!document.execCommand("copy")) return;
    this.copied = text;
  }

  private copyable(id: string, label: string, text?: string) {
    if (!text) return nothing;
    const copy = () => this.act(() => this.copy(text, this.querySelector(`#${id}`)!));
    const done = this.copied === text;
    return html`<h3>${label}</h3>
      <div class="copyable">
        <pre id=${id}>${text}</pre>
        ${iconButton(done ? "check" : "content-copy", t(done ? "copied" : "copy", { name: label }), copy)}
      </div>`;
  }

  protected render() {
    const { access, auth } = this;
    const app = APPS.find((it) => it.name === this.appName) ?? APPS.at(-1)!;
    const bases: Record<string, string> = { ...this.addresses };
    if (!Object.values(bases).includes(location.origin)) bases.browser = location.origin;
    // Signing in needs Home Assistant's own web server.
    if (auth === "oauth") delete bases.lan;
    const usual = !app.hosted && bases.local ? "local" : Object.keys(bases)[0];
    const place = this.place in bases ? this.place : usual;
    const url = bases[place] + access.path;
    const key = auth === "key" ? (access.key ?? "YOUR_KEY") : undefined;
    const apps = APPS.map(({ name }): Choice => [name, name]);
    const places = Object.keys(bases).map((it): Choice => [it, named("place", it)]);
    const unreachable = app.hosted && (place === "local" || !url.startsWith("https:"));
    return html`<div class="grid">
        ${field(
          t("setup.app"),
          select([...apps, ["", t("setup.other")]], this.appName, (it) => (this.appName = it)),
        )}
        ${field(
          t("setup.address"),
          select(places, place, (it) => (this.place = it)),
        )}
      </div>
      ${unreachable ? alert("warning", t("setup.needs_public", { app: app.name })) : nothing}
      ${app.hosted && key ? alert("warning", t("setup.no_key", { app: app.name })) : nothing}
      <p>${t(app.steps, { file: app.file ?? "" })}</p>
      ${this.copyable("text", app.name, app.text?.(url, key))} ${this.copyable("url", "URL", url)}
      ${this.copyable("key", t("auth.key"), access.key)}
      ${this.copyable("oauth-id", t("setup.client_id"), access.oauth_client_id)}
      ${this.copyable("oauth-secret", t("setup.client_secret"), access.oauth_client_secret)}
      ${access.key || access.oauth_client_secret ? alert("info", t("setup.once")) : nothing}
      ${hint(t(`setup.about_${auth}`))}`;
  }
}
