/** One change of the timeline in full, with undo, or with cancel if it is scheduled. */

import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { moment, t } from "../i18n";
import { Page } from "../page";
import { command, navigate } from "../session";
import type { Change } from "../types";
import { details, outcome } from "./change";
import { button, facts } from "./controls";
import { footer } from "./form";

@customElement("steward-change")
export class ChangeDetails extends Page<Change> {
  @property({ attribute: false }) open!: (changeId: string) => unknown;
  @property({ attribute: false }) undo!: (change: Change, andLater: boolean) => unknown;

  protected load() {
    return command<Change>("changes/get", { change_id: this.subject });
  }

  private cancel = () =>
    this.act(t("scheduled.not_cancelled"), async () =>
      this.show(await command<Change>("changes/cancel", { change_id: this.subject })),
    );

  protected view(change: Change) {
    const { status, can_undo, undone_by, undoes } = change;
    const buttons = [
      undoes && button(t("timeline.see_undone"), () => this.open(undoes)),
      undone_by && button(t("timeline.see_undo"), () => this.open(undone_by)),
      status === "pending_approval" &&
        button(t("timeline.decide"), () => navigate(`approvals/${this.subject}`), "filled"),
      status === "scheduled" &&
        button(t("scheduled.cancel"), this.cancel, "filled danger", this.busy),
      can_undo && button(t("timeline.undo_since"), () => this.undo(change, true)),
      can_undo && button(t("timeline.undo"), () => this.undo(change, false), "filled"),
    ];
    return html`<p class="lead">${change.title}</p>
      ${facts(change.by, moment(change.at))} ${details(change)}
      ${footer(
        [outcome(undone_by ? { ...change, status: "undone" } : change), this.notice()],
        buttons.map((it) => it || nothing),
      )}`;
  }
}
