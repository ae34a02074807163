/** What every page does: load, follow the server's news, and report failures. */

import { html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { t } from "./i18n";
import { alert } from "./parts/controls";
import { command, fire, messageOf, session } from "./session";
import type { Settings } from "./types";

/** Renders into the panel's own tree, so that one style sheet serves all. */
export class Part extends LitElement {
  @state() protected busy = false;

  protected createRenderRoot() {
    return this;
  }

  protected toast(message: string): void {
    fire(this, "hass-notification", { message });
  }

  /** Run what a button does, once at a time. A failure is shown, and gives undefined. */
  protected async act<T>(work: () => Promise<T>): Promise<T | undefined> {
    if (this.busy) return undefined;
    this.busy = true;
    try {
      return await work();
    } catch (error) {
      this.toast(messageOf(error));
      return undefined;
    } finally {
      this.busy = false;
    }
  }
}

const POLL_MS = 5000;

export abstract class Page<Data> extends Part {
  /** The rest of the address, such as a change's id. */
  @property() subject = "";
  @state() protected data?: Data;
  @state() private failure = "";

  /** Calls and requests are too frequent to be announced, so pages that show them poll. */
  protected follows: "nothing" | "news" | "everything" = "news";
  private timer?: number;
  private loads = 0;

  protected abstract load(): Promise<Data>;
  protected abstract view(data: Data): unknown;

  connectedCallback(): void {
    super.connectedCallback();
    if (this.follows !== "nothing") session.events.addEventListener("news", this.refresh);
    this.timer = window.setInterval(() => {
      const wanted = this.follows === "everything" || (this.failure && this.follows === "news");
      if (wanted && !document.hidden) void this.refresh();
    }, POLL_MS);
    void this.refresh();
  }

  disconnectedCallback(): void {
    super.disconnectedCallback();
    session.events.removeEventListener("news", this.refresh);
    clearInterval(this.timer);
  }

  protected refresh = async (): Promise<void> => {
    const turn = ++this.loads;
    try {
      const data = await this.load();
      if (turn === this.loads) [this.data, this.failure] = [data, ""];
    } catch (error) {
      if (turn === this.loads) this.failure = messageOf(error);
    }
  };

  protected render() {
    const waiting = this.failure
      ? nothing
      : html`<p class="empty" role="status">${t("loading")}</p>`;
    return html`${this.failure ? alert("error", this.failure) : nothing}
    ${this.data === undefined ? waiting : this.view(this.data)}`;
  }
}

export abstract class SettingsPage<Data extends { settings: Settings }> extends Page<Data> {
  /** Shown at once, so that a second click builds on the first. Tells whether it was saved. */
  protected async save(change: Partial<Settings>): Promise<boolean> {
    this.data = { ...this.data!, settings: { ...this.data!.settings, ...change } };
    try {
      await command("settings/update", { settings: change });
      return true;
    } catch (error) {
      this.toast(messageOf(error));
      await this.refresh();
      return false;
    }
  }
}
