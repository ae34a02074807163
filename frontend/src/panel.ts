/** The element that Home Assistant mounts: the toolbar, the tabs and the current page. */

import { html, LitElement, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { followLocale, t } from "./i18n";
import "./pages/approvals";
import "./pages/authorize";
import "./pages/connect";
import "./pages/health";
import "./pages/policy";
import "./pages/settings";
import "./pages/timeline";
import "./pages/tools";
import "./pages/welcome";
import { alert, icon } from "./parts/controls";
import { command, fire, ROOT, session } from "./session";
import { styles } from "./styles";
import { dropRepeatedTaps } from "./taps";
import type { Hass, Settings } from "./types";

const TABS = ["connect", "approvals", "timeline", "health", "tools", "policy", "settings"] as const;
const PAGES = [...TABS, "authorize", "welcome"] as const;
const SETTLE_MS = 100;
const RETRY_MS = 3000;

@customElement("mcp-steward-panel")
export class StewardPanel extends LitElement {
  static styles = styles;

  @property({ type: Boolean }) narrow = false;
  @property({ attribute: false }) route = { path: "" };
  @state() private waiting = 0;
  @state() private readOnly = false;
  /** The page for an address that names none. */
  @state() private home?: "connect" | "welcome";
  private subscription?: Promise<() => Promise<void>>;
  private retry?: number;
  private settling?: number;
  private page?: HTMLElement;

  constructor() {
    super();
    dropRepeatedTaps(this);
  }

  set hass(hass: Hass) {
    const old: Hass | undefined = session.hass;
    session.hass = hass;
    if (old?.locale !== hass.locale || old.language !== hass.language) {
      followLocale(hass);
      this.requestUpdate();
    }
    if (old?.dockedSidebar !== hass.dockedSidebar) this.requestUpdate();
  }

  connectedCallback(): void {
    super.connectedCallback();
    session.hass.connection.addEventListener("ready", this.reconnect);
    this.subscribe();
    void this.count();
  }

  disconnectedCallback(): void {
    super.disconnectedCallback();
    session.hass.connection.removeEventListener("ready", this.reconnect);
    clearTimeout(this.retry);
    // A lost connection has ended the subscription already.
    this.subscription?.then((stop) => stop()).catch(() => {});
  }

  /** After a restart the command comes later than the connection, so this tries until it works. */
  private subscribe(): void {
    clearTimeout(this.retry);
    const message = { type: "mcp_steward/subscribe" };
    this.subscription = session.hass.connection.subscribeMessage(this.hear, message, {
      resubscribe: false,
    });
    this.subscription.catch(() => {
      const again = () => this.isConnected && session.hass.connection.connected && this.reconnect();
      this.retry = window.setTimeout(again, RETRY_MS);
    });
  }

  /** What happened in the meantime was not announced. */
  private reconnect = (): void => {
    this.subscribe();
    this.hear();
  };

  /** A burst of changes makes one reload. */
  private hear = (): void => {
    this.settling ??= window.setTimeout(() => {
      this.settling = undefined;
      fire(session.events, "news");
      void this.count();
    }, SETTLE_MS);
  };

  private async count(): Promise<void> {
    // The page reports a server that is down.
    const [waiting, settings] = await Promise.allSettled([
      command<unknown[]>("changes/waiting"),
      command<Settings>("settings/get"),
    ]);
    if (waiting.status === "fulfilled") this.waiting = waiting.value.length;
    if (settings.status === "fulfilled") {
      this.readOnly = settings.value.read_only;
      this.home = settings.value.reviewed ? "connect" : "welcome";
    }
    this.home ??= "connect";
  }

  protected updated(changed: PropertyValues): void {
    if (!changed.has("route") || changed.get("route")?.path === this.route.path) return;
    this.scrollIntoView();
    const tab = this.renderRoot.querySelector("[aria-current=page]");
    tab?.scrollIntoView({ inline: "center", block: "nearest" });
  }

  /** A new address or language gets a new page, which loads its own data. */
  private pageFor(name: string, subject: string) {
    const id = [name, subject, session.hass.language].join("/");
    if (this.page?.dataset.id !== id) {
      this.page = Object.assign(document.createElement(`steward-${name}`), { subject });
      this.page.dataset.id = id;
    }
    return this.page;
  }

  protected render() {
    const [, wanted, subject = ""] = this.route.path.split("/");
    const current = PAGES.find((it) => it === wanted) ?? this.home;
    const needsMenu = this.narrow || session.hass.dockedSidebar === "always_hidden";
    const menu = html`<button
      class="icon"
      aria-label=${t("menu")}
      @click=${() => fire(this, "hass-toggle-menu")}
    >
      ${icon("menu")}
    </button>`;
    const tabs = TABS.map(
      (tab) =>
        html`<a href="${ROOT}/${tab}" aria-current=${tab === current ? "page" : "false"}>
          ${t(`tab.${tab}`)}
          ${tab === "approvals" && this.waiting ? html`<b class="count">${this.waiting}</b>` : nothing}
        </a>`,
    );
    return html`<header>
        <div class="title">
          ${needsMenu ? menu : nothing}
          <h1>MCP Steward</h1>
        </div>
        <nav aria-label="MCP Steward">${tabs}</nav>
      </header>
      <main>
        ${this.readOnly ? alert("warning", t("read_only_now")) : nothing}
        ${current ? this.pageFor(current, subject) : nothing}
      </main>`;
  }
}
