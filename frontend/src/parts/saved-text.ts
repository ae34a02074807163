/** A text field that saves itself, and keeps what was typed until it is saved. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { t } from "../i18n";
import { Part } from "../page";
import { button, hint, valueOf } from "./controls";

export interface TextOptions {
  label: string;
  value: string;
  /** Gets the text, and the value that was there when typing began. */
  store: (text: string, seen: string) => Promise<unknown>;
  about?: string;
  placeholder?: string;
  numeric?: boolean;
  rows?: number;
  maxLength?: number;
  /** Also save at each pause in typing, where half of the text does no harm. */
  eager?: boolean;
}

const PAUSE_MS = 800;

@customElement("steward-saved-text")
export class SavedText extends Part {
  @property({ attribute: false }) options!: TextOptions;
  @state() private draft?: string;
  @state() private last?: "saved" | "failed" | "conflict";
  private seen = "";
  private timer?: number;

  connectedCallback(): void {
    super.connectedCallback();
    document.addEventListener("visibilitychange", this.leave);
    window.addEventListener("beforeunload", this.leave);
  }

  disconnectedCallback(): void {
    super.disconnectedCallback();
    document.removeEventListener("visibilitychange", this.leave);
    window.removeEventListener("beforeunload", this.leave);
    this.leave();
  }

  private get isRefused(): boolean {
    return this.last === "failed" || this.last === "conflict";
  }

  private type(event: Event): void {
    if (this.draft === undefined) this.seen = this.options.value;
    this.draft = valueOf(event);
    if (this.last !== "conflict") {
      this.last = undefined;
      this.forget();
    }
    clearTimeout(this.timer);
    if (this.options.eager) this.timer = window.setTimeout(this.leave, PAUSE_MS);
  }

  /** Only the owner's own press repeats a save that failed. */
  private leave = (): void => {
    if (!this.isRefused) void this.save();
  };

  private async save(): Promise<void> {
    const { draft, seen, options } = this;
    if (draft === undefined || this.busy) return;
    if (draft === seen) return this.discard();
    const lead = t("not_saved_item", { name: options.label });
    const failure = await this.attempt(lead, () => options.store(draft, seen));
    this.last = !failure ? "saved" : failure.code === "conflict" ? "conflict" : "failed";
    if (failure) return;
    if (this.draft === draft) this.draft = undefined;
    else {
      // More was typed in the meantime.
      this.seen = draft;
      if (options.eager || !this.matches(":focus-within")) this.leave();
    }
  }

  private saveAgain(): void {
    if (this.last === "conflict") this.seen = this.options.value;
    void this.save();
  }

  private discard(): void {
    [this.draft, this.last] = [undefined, undefined];
    this.forget();
  }

  private control() {
    const { value, rows, numeric, placeholder, maxLength = 500 } = this.options;
    const text = live(this.draft ?? value);
    return rows
      ? html`<textarea
          rows=${rows}
          maxlength=${maxLength}
          aria-invalid=${this.isRefused}
          .value=${text}
          @input=${this.type}
          @blur=${this.leave}
        ></textarea>`
      : html`<input
          inputmode=${numeric ? "numeric" : "url"}
          autocapitalize="none"
          maxlength=${maxLength}
          placeholder=${placeholder ?? nothing}
          aria-invalid=${this.isRefused}
          .value=${text}
          @input=${this.type}
          @blur=${this.leave}
          @keydown=${(event: KeyboardEvent) => event.key === "Enter" && this.leave()}
        />`;
  }

  protected render() {
    const { label, about, value } = this.options;
    const isConflict = this.last === "conflict";
    const state = this.draft !== undefined ? t("not_saved_yet") : this.last ? t("saved") : "";
    const choices = html`${isConflict ? hint(t("text.now", { value })) : nothing}
      <div class="actions">
        ${button(t("text.discard"), () => this.discard())}
        ${button(t(isConflict ? "text.keep_mine" : "try_again"), () => this.saveAgain(), "filled")}
      </div>`;
    return html`<div class="field">
      <label><span>${label}</span>${this.control()}</label>
      <span class="state ${this.draft === undefined ? "success" : "warning"}" aria-live="polite"
        >${state}</span
      >
      ${hint(about)} ${this.notice()} ${this.isRefused ? choices : nothing}
    </div>`;
  }
}

export const savedText = (options: TextOptions) =>
  html`<steward-saved-text .options=${options}></steward-saved-text>`;
