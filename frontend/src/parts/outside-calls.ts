/** The calls whose effect Home Assistant cannot see, for the owner to mark or to allow. */

import { html } from "lit";
import { t } from "../i18n";
import { entityName } from "../session";
import type { Rule, Settings } from "../types";
import { card, empty, hint, switchBox, toggle, toggled } from "./controls";
import { isOnlyAbout } from "./rule-form";

export interface OutsideCall {
  name: string;
  service: string;
  used_by: string[];
  /** Why it counts as an opening without the owner's mark. */
  opening?: string;
}

type Save = (changed: Partial<Settings>) => unknown;

function call({ name, used_by, opening }: OutsideCall, marked: string[], save: Save) {
  const mark = (on: boolean) => save({ marked_openings: toggled(marked, name, on) });
  const on = Boolean(opening) || marked.includes(name);
  const about = [used_by.map(entityName).join(", "), opening].filter(Boolean).join(" · ");
  return html`<li class="row">
    <span class="grow">${name}<small>${about}</small></span>
    ${switchBox(t("outside.opens", { name }), on, mark, Boolean(opening))}
  </li>`;
}

function allowance(service: string, rules: Rule[], save: Save) {
  const others = rules.filter((it) => !isOnlyAbout(it, "allow", "services", service));
  const set = (on: boolean) =>
    save({ rules: on ? [...others, { decision: "allow", services: [service] }] : others });
  return toggle(service, "", others.length < rules.length, set);
}

export function outsideCalls(calls: OutsideCall[], settings: Settings, save: Save) {
  const services = [...new Set(calls.map((it) => it.service))];
  const list = html`<details>
      <summary>${t("outside.mark", { count: calls.length })}</summary>
      <ul>
        ${calls.map((it) => call(it, settings.marked_openings, save))}
      </ul>
    </details>
    <details>
      <summary>${t("outside.allow")}</summary>
      ${hint(t("outside.allow_about"))} ${services.map((it) => allowance(it, settings.rules, save))}
    </details>`;
  return card(
    t("outside.title"),
    html`${hint(t("outside.about"))} ${calls.length ? list : empty(t("outside.none"))}`,
  );
}
