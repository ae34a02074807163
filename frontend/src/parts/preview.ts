/** A write of the administrator's own: shown as a dry run first, then made. */

import { html } from "lit";
import { customElement, property } from "lit/decorators.js";
import { named } from "../i18n";
import { Page } from "../page";
import { callTool, navigate } from "../session";
import type { Outcome } from "../types";
import { forecast } from "./change";
import { button, dialog } from "./controls";

export interface Write {
  title: string;
  confirm: string;
  tool: string;
  arguments: object;
}

@customElement("steward-preview")
export class Preview extends Page<Outcome> {
  @property({ attribute: false }) write!: Write;
  @property({ attribute: false }) done!: () => unknown;
  protected follows = "nothing" as const;

  protected load() {
    return callTool<Outcome>(this.write.tool, { ...this.write.arguments, dry_run: true });
  }

  private make = () =>
    this.act(async () => {
      const outcome = await callTool<Outcome>(this.write.tool, this.write.arguments);
      if (outcome.error) return void (this.data = outcome);
      this.toast(named("status", outcome.status!));
      this.done();
      if (outcome.status === "pending_approval") navigate(`approvals/${outcome.change_id}`);
    });

  protected view(outcome: Outcome) {
    const blocked = this.busy || outcome.status !== "dry_run";
    return html`${forecast(outcome)}
      <div class="actions">${button(this.write.confirm, this.make, "filled", blocked)}</div>`;
  }
}

export const preview = (write: Write, close: () => unknown, done = close) =>
  dialog(
    write.title,
    html`<steward-preview .write=${write} .done=${done}></steward-preview>`,
    close,
  );
