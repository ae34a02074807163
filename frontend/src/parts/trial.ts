/** "What would happen if": a dry run with a client's rights. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "../i18n";
import { Part } from "../page";
import { command, loadServiceNames, session } from "../session";
import type { Outcome } from "../types";
import { forecast } from "./change";
import { alert, type Choice, field, select, submitting, valueOf } from "./controls";

@customElement("steward-trial")
export class Trial extends Part {
  @property({ attribute: false }) clients: Choice[] = [];
  @property({ attribute: false }) tools: Choice[] = [];
  @state() private outcome?: Outcome;
  private asked = { client_id: "", tool: "ha_call_service", arguments: "" };

  connectedCallback(): void {
    super.connectedCallback();
    const lock = Object.keys(session.hass.states).find((it) => it.startsWith("lock."));
    this.asked.arguments ||= `service: lock.unlock\ntarget: ${lock ?? "lock.front_door"}`;
  }

  private set(key: keyof typeof this.asked) {
    return (value: string) => {
      this.asked[key] = value;
      this.outcome = undefined;
    };
  }

  private run = () =>
    this.act(async () => {
      await loadServiceNames();
      this.outcome = await command<Outcome>("policy/try", this.asked);
    });

  private verdict({ status, needs_approval }: Outcome) {
    if (status !== "dry_run") return nothing;
    return needs_approval ? alert("warning", t("trial.ask")) : alert("success", t("trial.allow"));
  }

  protected render() {
    const { asked, outcome } = this;
    asked.client_id ||= this.clients[0]?.[0] ?? "";
    const text = html`<textarea
      class="mono"
      rows="3"
      .value=${asked.arguments}
      @input=${(event: Event) => this.set("arguments")(valueOf(event))}
    ></textarea>`;
    return html`<form @submit=${submitting(this.run)}>
        <div class="grid">
          ${field(t("trial.client"), select(this.clients, asked.client_id, this.set("client_id")))}
          ${field(t("trial.tool"), select(this.tools, asked.tool, this.set("tool")))}
        </div>
        ${field(t("trial.arguments"), text, t("trial.about"))}
        <div class="actions">
          <button class="filled" ?disabled=${this.busy || !asked.client_id}>
            ${t("trial.run")}
          </button>
        </div>
      </form>
      ${outcome ? [this.verdict(outcome), forecast(outcome)] : nothing}`;
  }
}
