/** What is protected in this home, for the first review and for the Policy page. */

import { html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../i18n";
import { isUnmatched, remember } from "../names";
import type { SettingsForm } from "../page";
import { entityName } from "../session";
import type { Selection } from "../types";
import { card, disclosure, empty, hint, list, toggled } from "./controls";
import type { OutsideCall } from "./outside-calls";
import { selection } from "./selection";

export interface Coverage {
  /** Why each entity is protected. */
  protected: Record<string, string>;
  suggested: { protect: string[]; hide: string[] };
  outside_calls: OutsideCall[];
}

const FEW = 12;

export function suggestions(ids: string[], chosen: Selection, set: (it: Selection) => unknown) {
  const add = (id: string) => {
    remember("entities", { id, name: entityName(id) });
    return set({ ...chosen, entities: toggled(chosen.entities, id, true) });
  };
  const offer = (id: string) =>
    html`<button type="button" class="chip offer" @click=${() => add(id)}>
      <span>+ ${entityName(id)} <small>${id}</small></span>
    </button>`;
  const offers = html`<div class="chips">${repeat(ids, (id) => id, offer)}</div>`;
  return ids.length ? disclosure(`${t("policy.suggested")} (${ids.length})`, offers) : nothing;
}

function byReason(reasons: [id: string, why: string][]) {
  const groups = new Map<string, string[]>();
  for (const [id, why] of reasons) {
    if (!groups.has(why)) groups.set(why, []);
    groups.get(why)!.push(entityName(id));
  }
  const rows = [...groups].map(([why, names]) => {
    const rest = names.slice(FEW);
    return html`<li class="row">
      <div class="grow">
        ${names.slice(0, FEW).join(", ")}<small class="reason">${why}</small>
        ${rest.length ? disclosure(t("more_count", { count: rest.length }), rest.join(", ")) : nothing}
      </div>
    </li>`;
  });
  return rows.length ? list(rows) : empty(t("policy.protected_none"));
}

export function protectedCard(coverage: Coverage, { settings, save, notice }: SettingsForm) {
  const name = t("policy.protected");
  const set = (chosen: Selection) => save(name, { protected: chosen });
  const reasons = Object.entries(coverage.protected).filter(([id]) => !isUnmatched("entities", id));
  return card(
    name,
    html`${hint(t("policy.protected_about"))}
      <h3>${t("policy.protected_now", { count: reasons.length })}</h3>
      ${byReason(reasons)}
      <h3>${t("policy.protect_more")}</h3>
      ${selection(settings.protected, set)} ${notice(name)}
      ${suggestions(coverage.suggested.protect, settings.protected, set)}`,
  );
}
