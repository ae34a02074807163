/** A write of the administrator's own: shown as a dry run first, then made. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "../i18n";
import { Page } from "../page";
import { callTool, navigate } from "../session";
import type { Outcome } from "../types";
import { forecast, outcome } from "./change";
import { alert, button, dialog, dismiss } from "./controls";
import { footer } from "./form";

export interface Write {
  title: string;
  confirm: string;
  tool: string;
  arguments: object;
  /** What the owner should know that the dry run does not say. */
  caveat?: string;
}

@customElement("steward-preview")
export class Preview extends Page<Outcome> {
  @property({ attribute: false }) write!: Write;
  @state() private made?: Outcome;
  protected follows = "nothing" as const;

  protected load() {
    return callTool<Outcome>(this.write.tool, { ...this.write.arguments, dry_run: true });
  }

  private make = () =>
    this.act(t("not_done"), async () => {
      this.made = await callTool<Outcome>(this.write.tool, this.write.arguments);
      if (this.made.status === "pending_approval") navigate(`approvals/${this.made.change_id}`);
    });

  protected view(tried: Outcome) {
    const { made, write } = this;
    const blocked = this.busy || tried.status !== "dry_run";
    return html`${write.caveat ? alert("warning", write.caveat) : nothing}
    ${forecast(tried, write.title)}
    ${footer(
      made ? outcome(made) : this.notice(),
      made
        ? button(t("done"), dismiss, "filled")
        : button(write.confirm, this.make, "filled", blocked),
    )}`;
  }
}

export const preview = (write: Write, close: () => unknown) =>
  dialog(write.title, html`<steward-preview .write=${write}></steward-preview>`, close);
