/** Clients, the connection check and the latest requests. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { moment, named, relative, t } from "../i18n";
import { Page } from "../page";
import "../parts/client-form";
import {
  alert,
  badge,
  button,
  card,
  dialog,
  empty,
  facts,
  link,
  technical,
  hint,
  icon,
  iconButton,
} from "../parts/controls";
import "../parts/setup";
import type { WayIn } from "../parts/setup";
import { command, ROOT } from "../session";
import type { Client, Settings } from "../types";

interface Check {
  addresses: Record<string, string>;
  obstacles: { cause: string; value: string }[];
}

interface Request {
  at: number;
  client: string | null;
  route: string;
  status: number;
  reason: string;
  forwarded: boolean;
}

type Data = [Client[], Check, Request[], Settings];

const AUTH_ICONS = { webhook: "link-variant", key: "key-variant", oauth: "account-key" };
const FEW = 5;

@customElement("steward-connect")
export class Connect extends Page<Data> {
  @state() private editing?: Client | "new";
  @state() private wayIn?: WayIn;
  @state() private allRequests = false;
  protected follows = "everything" as const;

  protected load() {
    return Promise.all([
      command<Client[]>("clients/list"),
      command<Check>("connection/check"),
      command<Request[]>("requests/list"),
      command<Settings>("settings/get"),
    ]);
  }

  private client(client: Client) {
    const { name, auth, expires, expired, last_seen } = client;
    const seen = last_seen
      ? t("client.seen", { when: relative(last_seen) })
      : t("client.never_seen");
    return html`<li class="row">
      ${icon(AUTH_ICONS[auth])}
      <span class="grow">
        ${name} ${badge("info", t(`profile.${client.profile}`))}
        ${expired ? badge("error", t("status.expired")) : nothing}
        ${facts(t(`auth.${auth}`), seen, expires && !expired && t("expires", { when: relative(expires) }))}
      </span>
      ${button(t("client.set_up"), () => (this.wayIn = client))}
      ${iconButton("pencil", t("edit_item", { name }), () => (this.editing = client))}
    </li>`;
  }

  private check({ addresses, obstacles }: Check) {
    const found = obstacles.map(({ cause, value }) =>
      alert(cause === "proxy_refused" ? "error" : "warning", [
        named("check", cause),
        cause === "proxy_refused" ? technical(value) : facts(value),
      ]),
    );
    return html`${found.length ? found : alert("success", t("check.fine"))}
      <dl>
        ${Object.entries(addresses).map(
          ([place, url]) =>
            html`<dt>${named("place", place)}</dt>
              <dd><code>${url}</code></dd>`,
        )}
      </dl>
      ${hint(t("check.about"))}`;
  }

  private requests(requests: Request[]) {
    if (!requests.length) return empty(t("requests.none"));
    // Refusals are what the reader came for, so a busy client must not push them out of sight.
    const refused = requests.filter((it) => it.status >= 400).slice(0, FEW);
    const shown = requests.filter(
      (it, index) => this.allRequests || index < FEW || refused.includes(it),
    );
    const rows = shown.map(
      (it) =>
        html`<li class="row">
          <span class="grow">
            ${it.client ?? t("requests.unknown")}
            ${it.reason ? html`<span class="line">${it.reason}</span>` : nothing}
            ${facts(moment(it.at), named("route", it.route), it.forwarded && t("requests.forwarded"), it.status >= 400 && `HTTP ${it.status}`)}
          </span>
          ${it.status < 400 ? badge("success", t("call.ok")) : badge("error", t("call.denied"))}
        </li>`,
    );
    return html`<ul>
        ${rows}
      </ul>
      ${shown.length < requests.length ? button(t("more"), () => (this.allRequests = true)) : nothing}`;
  }

  private editor(editing: Client | "new", clients: Client[]) {
    // One that was revoked elsewhere keeps its form, whose Save then says so.
    const client =
      editing === "new"
        ? undefined
        : (clients.find((it) => it.client_id === editing.client_id) ?? editing);
    const done = (wayIn?: WayIn) => ([this.editing, this.wayIn] = [undefined, wayIn]);
    return dialog(
      client?.name ?? t("client.add"),
      html`<steward-client-form .client=${client} .done=${done}></steward-client-form>`,
      () => (this.editing = undefined),
    );
  }

  private setup(client: WayIn, { addresses }: Check) {
    return dialog(
      t("setup.title", { name: client.name }),
      html`<steward-setup .client=${client} .addresses=${addresses}></steward-setup>`,
      () => (this.wayIn = undefined),
    );
  }

  protected view([clients, check, requests, { reviewed }]: Data) {
    const signIn = { name: "OAuth", auth: "oauth", path: "/api/mcp_steward/mcp" } as const;
    const review = alert("info", link(t("welcome.open"), `${ROOT}/welcome`));
    return html`${reviewed ? nothing : review}
    ${card(
      t("client.title"),
      html`${
          clients.length
            ? html`<ul>
                ${clients.map((it) => this.client(it))}
              </ul>`
            : empty(t("client.none"))
        }
        <div class="row">
          <small class="grow">${t("client.self_service")}</small>
          ${button(t("client.use_oauth"), () => (this.wayIn = signIn))}
        </div>`,
      button(t("client.add"), () => (this.editing = "new"), "filled"),
    )}
    ${card(t("check.title"), this.check(check))}
    ${card(t("requests.title"), this.requests(requests))}
    ${this.editing ? this.editor(this.editing, clients) : nothing}
    ${this.wayIn ? this.setup(this.wayIn, check) : nothing}`;
  }
}
