/** "What would happen if": a dry run with a client's rights. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "../i18n";
import { Part } from "../page";
import { command, session } from "../session";
import type { Outcome } from "../types";
import { forecast } from "./change";
import { alert, type Choice, field, select, valueOf } from "./controls";
import { footer, form, submitButton } from "./form";

@customElement("steward-trial")
export class Trial extends Part {
  @property({ attribute: false }) clients: Choice[] = [];
  @property({ attribute: false }) tools: Choice[] = [];
  /** Changes whenever the settings that a verdict rests on do. */
  @property() basis = "";
  @state() private asked = { client_id: "", tool: "ha_call_service", arguments: "" };
  @state() private answer?: { question: string; outcome: Outcome };

  connectedCallback(): void {
    super.connectedCallback();
    const lock = Object.keys(session.hass.states).find((it) => it.startsWith("lock."));
    this.asked.arguments ||= `service: lock.unlock\ntarget: ${lock ?? "lock.front_door"}`;
  }

  private get fields() {
    const client = this.clients.find(([id]) => id === this.asked.client_id) ?? this.clients[0];
    return { ...this.asked, client_id: client?.[0] ?? "" };
  }

  /** A verdict is shown only for as long as it answers this. */
  private get question(): string {
    return JSON.stringify([this.fields, this.basis]);
  }

  private set(key: keyof typeof this.asked) {
    return (value: string) => {
      this.asked = { ...this.asked, [key]: value };
      this.forget();
    };
  }

  private run = () =>
    this.act(t("trial.not_tried"), async () => {
      const { question } = this;
      this.answer = undefined;
      this.answer = { question, outcome: await command<Outcome>("policy/try", this.fields) };
    });

  private verdict(outcome: Outcome) {
    const passes = outcome.reaches?.length
      ? alert("warning", t("trial.ask"))
      : alert("success", t("trial.allow"));
    return [outcome.status === "dry_run" ? passes : nothing, forecast(outcome)];
  }

  protected render() {
    const { fields, answer } = this;
    const text = html`<textarea
      class="mono"
      rows="3"
      .value=${fields.arguments}
      @input=${(event: Event) => this.set("arguments")(valueOf(event))}
    ></textarea>`;
    const content = html`<div class="grid">
        ${field(t("trial.client"), select(this.clients, fields.client_id, this.set("client_id")))}
        ${field(t("trial.tool"), select(this.tools, fields.tool, this.set("tool")))}
      </div>
      ${field(t("trial.arguments"), text, t("trial.about"))}
      ${footer(nothing, submitButton(t("trial.run"), this.busy || !fields.client_id))}`;
    return html`${form(content, this.run)} ${this.notice()}
    ${answer?.question === this.question ? this.verdict(answer.outcome) : nothing}`;
  }
}
