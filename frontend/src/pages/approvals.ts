/** Changes that wait for a person. With a change's id in the address, that one alone. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../i18n";
import { Page } from "../page";
import { icon, link } from "../parts/controls";
import "../parts/request";
import { command, ROOT } from "../session";
import type { Change } from "../types";

const UNSETTLED = ["pending_approval", "running", "scheduled"];

@customElement("steward-approvals")
export class Approvals extends Page<Change[]> {
  protected follows = "everything" as const;

  /** A card keeps its place when it is decided or expires, and a new one goes to the end. */
  protected async load() {
    const get = (change_id: string) => command<Change>("changes/get", { change_id });
    if (this.subject) return [await get(this.subject)];
    const waiting = await command<Change[]>("changes/waiting");
    const shown = this.data ?? [];
    const gone = shown.filter(
      (it) =>
        UNSETTLED.includes(it.status) &&
        !waiting.some(({ change_id }) => change_id === it.change_id),
    );
    const settled = await Promise.all(gone.map((it) => get(it.change_id)));
    return [
      ...new Map([...shown, ...waiting, ...settled].map((it) => [it.change_id, it])).values(),
    ];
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
      (it) => html`<steward-request .change=${it}></steward-request>`,
    )}
    ${this.subject ? link(t("approvals.all"), `${ROOT}/approvals`) : nothing}`;
  }
}
