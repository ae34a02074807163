/** What every page does: load, follow the server's news, and say what failed where it failed. */

import { html, LitElement, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { t } from "./i18n";
import { alert, technical } from "./parts/controls";
import { asFailure, command, type Failure, fire, session } from "./session";
import type { Settings } from "./types";

/** Renders into the panel's own tree, so that one style sheet serves all. */
export class Part extends LitElement {
  /** By spot, which is any name for a place on the screen that shows its own notice. */
  private problems = new Map<string, { text: string; detail: string }>();
  private running: string[] = [];
  private frame?: EventTarget;

  protected createRenderRoot() {
    this.frame = this.getRootNode();
    return this;
  }

  protected get busy(): boolean {
    return this.running.length > 0;
  }

  protected isRunning(spot = ""): boolean {
    return this.running.includes(spot);
  }

  /**
   * Run a write, and return its failure if it has one. `notice(spot)` shows that, after `lead`,
   * which says what did not happen.
   */
  protected async attempt(
    lead: string,
    work: () => Promise<unknown>,
    spot = "",
  ): Promise<Failure | undefined> {
    this.forget(spot);
    this.running.push(spot);
    try {
      await work();
      return undefined;
    } catch (error) {
      const failure = asFailure(error);
      void this.report(lead, failure, spot);
      return failure;
    } finally {
      this.running.splice(this.running.indexOf(spot), 1);
      this.requestUpdate();
    }
  }

  /** As `attempt`, for what a button does: a press is ignored while the last one still runs. */
  protected async act(lead: string, work: () => Promise<unknown>, spot = "") {
    return this.isRunning(spot) ? undefined : this.attempt(lead, work, spot);
  }

  private async report(lead: string, { code, message, detail }: Failure, spot: string) {
    // Without an answer, nobody knows yet whether it happened.
    const text = code === "unanswered" ? message : `${lead} ${message}`;
    this.problems.set(spot, { text, detail });
    this.requestUpdate();
    await this.updateComplete;
    const shown = this.querySelector(`[data-spot="${CSS.escape(spot)}"]`);
    if (shown?.isConnected) shown.scrollIntoView({ block: "nearest" });
    // The owner has left the page or closed the form.
    else fire(this.frame!, "hass-notification", { message: text, duration: 10_000 });
  }

  protected forget(spot = ""): void {
    this.problems.delete(spot);
    this.requestUpdate();
  }

  /** What went wrong at a spot, or that its answer is slow to come. */
  protected notice(spot = "") {
    if (this.isRunning(spot)) return html`<p class="hint slow">${t("working")}</p>`;
    const problem = this.problems.get(spot);
    return problem
      ? html`<div class="notice" data-spot=${spot}>
          ${alert("error", [problem.text, technical(problem.detail)])}
        </div>`
      : nothing;
  }
}

const POLL_MS = 5000;

export abstract class Page<Data> extends Part {
  /** The rest of the address, such as a change's id. */
  @property() subject = "";
  @state() protected data?: Data;
  @state() private failure?: Failure;

  /** Calls and requests are too frequent to be announced, so pages that show them poll. */
  protected follows: "nothing" | "news" | "everything" = "news";
  private timer?: number;
  private loads = 0;

  protected abstract load(): Promise<Data>;
  protected abstract view(data: Data): unknown;

  connectedCallback(): void {
    super.connectedCallback();
    session.events.addEventListener("news", this.hear);
    this.timer = window.setInterval(() => {
      const wanted = this.follows === "everything" || (this.failure && this.follows === "news");
      if (wanted && !document.hidden) void this.refresh();
    }, POLL_MS);
    void this.refresh();
  }

  disconnectedCallback(): void {
    super.disconnectedCallback();
    session.events.removeEventListener("news", this.hear);
    clearInterval(this.timer);
  }

  private hear = (): void => {
    if (this.follows !== "nothing" || this.failure) void this.refresh();
  };

  /** Show this, and not the answer to any load that is still under way. */
  protected show(data: Data): void {
    this.loads++;
    [this.data, this.failure] = [data, undefined];
  }

  protected async refresh(): Promise<void> {
    const turn = ++this.loads;
    try {
      const data = await this.load();
      if (turn === this.loads) this.show(data);
    } catch (error) {
      if (turn === this.loads) this.failure = asFailure(error);
    }
  }

  protected render() {
    const { data, failure } = this;
    const isCutOff = failure?.code === "offline" || failure?.code === "unanswered";
    const problem =
      failure &&
      alert(
        "error",
        isCutOff ? t("failure.offline") : [failure.message, technical(failure.detail)],
      );
    if (data === undefined) {
      return problem ?? html`<p class="empty" role="status">${t("loading")}</p>`;
    }
    // Home Assistant announces a lost connection itself, without moving the page.
    return html`${isCutOff ? nothing : problem}${this.view(data)}`;
  }
}

/** What a part needs of the page that holds the settings. */
export interface SettingsForm {
  settings: Settings;
  save(name: string, change: Partial<Settings>): unknown;
  write(name: string, type: string, fields: object): unknown;
  notice(name: string): unknown;
}

export abstract class SettingsPage<Data extends { settings: Settings }> extends Page<Data> {
  private unsaved: Partial<Settings>[] = [];

  /** With the changes that are on their way, so that a second click builds on the first. */
  protected get settings(): Settings {
    return Object.assign({}, this.data!.settings, ...this.unsaved);
  }

  protected get form(): SettingsForm {
    return {
      settings: this.settings,
      save: this.save.bind(this),
      write: this.write.bind(this),
      notice: this.notice.bind(this),
    };
  }

  /** Send a command that answers with the settings. */
  protected async store(type: string, fields: object): Promise<void> {
    const settings = await command<Settings>(type, fields);
    this.show({ ...this.data!, settings });
    void this.refresh();
  }

  /** As `store`, for the control of this name, which shows a failure with `notice(name)`. */
  protected write(name: string, type: string, fields: object) {
    return this.attempt(t("not_saved_item", { name }), () => this.store(type, fields), name);
  }

  /** The server gets the values that were on the screen too, and applies only the difference. */
  protected async save(name: string, change: Partial<Settings>): Promise<void> {
    const seen = pick(this.settings, change);
    this.unsaved.push(change);
    await this.write(name, "settings/update", { settings: change, seen });
    this.unsaved = this.unsaved.filter((it) => it !== change);
    this.requestUpdate();
  }
}

/** The values that a change replaces. */
export const pick = <T extends object>(values: T, change: Partial<T>): Partial<T> =>
  Object.fromEntries(Object.entries(values).filter(([key]) => key in change)) as Partial<T>;
