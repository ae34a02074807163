/** Changes that wait for a person. With a change's id in the address, that one alone. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { relative, t } from "../i18n";
import { Page } from "../page";
import { details, headline, status } from "../parts/change";
import { button, card, hint, icon } from "../parts/controls";
import { command, loadServiceNames, ROOT } from "../session";
import type { Change } from "../types";

@customElement("steward-approvals")
export class Approvals extends Page<Change[]> {
  /** A card stays where it is, with its outcome: the next one must not slide under the finger. */
  private seen = new Map<string, Change>();
  protected follows = "everything" as const;

  protected async load() {
    const get = (change_id: string) => command<Change>("changes/get", { change_id });
    await loadServiceNames();
    if (this.subject) return [await get(this.subject)];
    const waiting = await command<Change[]>("changes/waiting");
    const open = [...this.seen.values()].filter((it) =>
      ["pending_approval", "running"].includes(it.status),
    );
    const gone = open.filter((it) => !waiting.some(({ change_id }) => change_id === it.change_id));
    const settled = await Promise.all(gone.map((it) => get(it.change_id)));
    for (const change of [...waiting, ...settled]) this.seen.set(change.change_id, change);
    return [...this.seen.values()];
  }

  private decide({ change_id }: Change, approve: boolean, always = false) {
    return this.act(async () => {
      await command("changes/decide", { change_id, approve, always });
      await this.refresh();
    });
  }

  private change(change: Change) {
    const choices = () =>
      html`<div class="actions">
          ${button(t("approvals.deny"), () => this.decide(change, false), "danger", this.busy)}
          ${button(t("approvals.always"), () => this.decide(change, true, true), "", this.busy)}
          ${button(t("approvals.approve"), () => this.decide(change, true), "filled", this.busy)}
        </div>
        ${hint(`${t("expires", { when: relative(change.expires!) })}. ${t("approvals.always_about")}`)}`;
    return card(
      t("approvals.asks", { name: change.by }),
      html`<p class="lead">${headline(change)}</p>
        ${details(change)} ${change.status === "pending_approval" ? choices() : nothing}`,
      html`<span role="status">${status(change)}</span>`,
    );
  }

  protected view(changes: Change[]) {
    if (!changes.length) {
      return html`<div class="empty large">
        ${icon("shield-check-outline")}
        <h2>${t("approvals.none")}</h2>
        <p>${t("approvals.none_about")}</p>
      </div>`;
    }
    return html`${repeat(
      changes,
      (it) => it.change_id,
      (it) => this.change(it),
    )}
    ${this.subject ? html`<a class="link" href="${ROOT}/approvals">${t("approvals.all")}</a>` : nothing}`;
  }
}
