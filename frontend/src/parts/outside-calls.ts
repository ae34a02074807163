/** The calls whose effect Home Assistant cannot see, for the owner to mark or to allow. */

import { html, nothing } from "lit";
import { t } from "../i18n";
import type { SettingsForm } from "../page";
import { entityName, newId } from "../session";
import type { Rule } from "../types";
import {
  card,
  disclosure,
  empty,
  facts,
  folded,
  hint,
  list,
  switchBox,
  toggle,
  toggled,
} from "./controls";

export interface OutsideCall {
  name: string;
  service: string;
  used_by: string[];
  /** Why it counts as an opening without the owner's mark. */
  opening?: string;
}

const FEW = 3;
const ROWS = 10;

function call({ name, used_by, opening }: OutsideCall, { settings, save, notice }: SettingsForm) {
  const marked = settings.marked_openings;
  const label = t("outside.opens", { name });
  const mark = (on: boolean) => save(label, { marked_openings: toggled(marked, name, on) });
  const users =
    used_by.length && t("outside.used_by", { names: used_by.map(entityName).join(", ") });
  return html`<li>
    <label class="row">
      <span class="grow">${name}${facts(users, opening)}</span>
      ${switchBox(label, !!opening || marked.includes(name), mark, !!opening)}
    </label>
    ${notice(label)}
  </li>`;
}

/** Tell whether a rule allows just this service, and is not a narrower one of the owner's. */
function allowsOnly(service: string, rule: Rule): boolean {
  const { clients, tools, kinds, entities, areas, labels } = rule;
  const isNarrower =
    [clients, tools, kinds, entities, areas, labels].some((it) => it?.length) ||
    rule.argument ||
    rule.fingerprint ||
    rule.until;
  return rule.decision === "allow" && rule.services?.join() === service && !isNarrower;
}

function allowance(service: string, { settings, write, notice }: SettingsForm) {
  const rule = settings.rules.find((it) => allowsOnly(service, it));
  const allowing = { id: newId(), decision: "allow", services: [service] };
  const set = () =>
    rule
      ? write(service, "rules/delete", { rule_id: rule.id })
      : write(service, "rules/save", { rule: allowing });
  return [toggle(service, "", !!rule, set), notice(service)];
}

/** A service with many topics or commands takes one line until it is opened. */
function service(name: string, calls: OutsideCall[], form: SettingsForm) {
  const rows = calls.map((it) => call(it, form));
  if (rows.length <= FEW) return rows;
  const marked = calls.filter(
    (it) => it.opening || form.settings.marked_openings.includes(it.name),
  );
  const summary = t("outside.many", { name, count: calls.length, marked: marked.length });
  return [html`<li>${disclosure(summary, list(rows))}</li>`];
}

export function outsideCalls(calls: OutsideCall[], form: SettingsForm, { allowances = true } = {}) {
  // A mark whose call is gone is still listed, so that it can be taken off.
  const gone = form.settings.marked_openings
    .filter((name) => !calls.some((it) => it.name === name))
    .map((name) => call({ name, service: "", used_by: [] }, form));
  const services = [...new Set(calls.map((it) => it.service))];
  const rows = services.flatMap((name) =>
    service(
      name,
      calls.filter((it) => it.service === name),
      form,
    ),
  );
  const allow = [hint(t("outside.allow_about")), services.map((it) => allowance(it, form))];
  const content = html`<h3>${t("outside.mark", { count: calls.length })}</h3>
    ${folded([...gone, ...rows], ROWS)}
    ${allowances ? disclosure(t("outside.allow"), allow) : nothing}`;
  return card(
    t("outside.title"),
    html`${hint(t("outside.about"))}
    ${rows.length || gone.length ? content : empty(t("outside.none"))}`,
  );
}
