/** One change that waits for a person, and in the place of its buttons, how it ended. */

import { html, nothing, type PropertyValues } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { styleMap } from "lit/directives/style-map.js";
import { moment, relative, t } from "../i18n";
import { Part } from "../page";
import { asFailure, command, fire, session } from "../session";
import { Steady } from "../taps";
import type { Change } from "../types";
import { details, dueAt, outcome, status } from "./change";
import { alert, button, hint } from "./controls";

const waits = (change: Change) => change.status === "pending_approval";

@customElement("steward-request")
export class Request extends Part {
  @property({ attribute: false }) change!: Change;
  /** The change as it was put to the owner. Its words stay, so that nothing moves at the end. */
  private asked!: Change;
  @state() private always?: boolean;
  /** The height of the buttons and their notice at the last tap. Losing it could scroll the page. */
  private room = 0;
  private isSimulated = false;
  private steady = new Steady(this);

  protected willUpdate(changed: PropertyValues): void {
    const before: Change | undefined = changed.get("change");
    if (!this.asked || waits(this.change)) this.asked = this.change;
    this.isSimulated ||= !!(this.change.simulating || this.change.difference);
    // A scheduled call can come to wait a second time.
    if (before && !waits(before) && waits(this.change)) this.steady.restart();
  }

  private async decide(approve: boolean, always = false): Promise<void> {
    this.room = this.querySelector(".decision")!.getBoundingClientRect().height;
    await this.act(t("not_done"), async () => {
      const { change_id } = this.change;
      try {
        this.change = await command<Change>("changes/decide", { change_id, approve, always });
        this.always = always ? !!this.change.always_saved : undefined;
      } catch (error) {
        if (asFailure(error).code !== "conflict") throw error;
        // Someone else was quicker, or it has expired. The outcome says which.
        this.change = await command<Change>("changes/get", { change_id });
        if (waits(this.change)) throw error;
      }
    });
    fire(session.events, "news");
  }

  /** Its room is kept from the start, so that its coming does not move the buttons. */
  private difference() {
    const { difference = this.asked.difference, simulating } = this.change;
    const waiting = simulating && waits(this.change) ? t("approvals.simulating") : "";
    return this.isSimulated ? html`<p class="difference">${difference ?? waiting}</p>` : nothing;
  }

  private choices() {
    const { obstacle, expires } = this.asked;
    const held = this.busy || !this.steady.ready || !waits(this.change);
    const blocked = held || !!obstacle;
    const until = expires ? `${t("expires", { when: relative(expires) })}. ` : "";
    return html`<div class=${waits(this.change) ? "" : "unseen"}>
      <div class="actions">
        ${button(t("approvals.deny"), () => this.decide(false), "danger", held)}
        ${button(t("approvals.always"), () => this.decide(true, true), "", blocked)}
        ${button(t("approvals.approve"), () => this.decide(true), "filled", blocked)}
      </div>
      ${obstacle ? alert("warning", obstacle) : hint(until + t("approvals.always_about"))}
      ${waits(this.change) ? this.notice() : nothing}
    </div>`;
  }

  protected render() {
    const { change, asked, always } = this;
    const rule =
      always === undefined
        ? ""
        : t(always ? "approvals.always_saved" : "approvals.always_not_saved");
    return html`<section class="card">
      <div class="head">
        <small>${t("approvals.asks", { name: asked.by })} · ${moment(asked.at)}</small>
        ${status(change)}
      </div>
      <h2>${asked.title}</h2>
      ${asked.due ? html`<p class="lead">${dueAt(asked)}</p>` : nothing}
      ${details(asked, this.difference())}
      <div class="decision" style=${styleMap({ minHeight: `${this.room}px` })}>
        ${waits(asked) ? this.choices() : nothing}
        <div aria-live="polite">${waits(change) ? nothing : outcome(change, rule)}</div>
      </div>
    </section>`;
  }
}
