/** Protected and hidden entities, the owner's rules, and a way to try them. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { t } from "../i18n";
import { SettingsPage } from "../page";
import {
  badge,
  button,
  card,
  type Choice,
  dialog,
  empty,
  hint,
  iconButton,
  toggled,
} from "../parts/controls";
import { type OutsideCall, outsideCalls } from "../parts/outside-calls";
import { conditions, type RuleChoices } from "../parts/rule-form";
import { loadPlaces, type Places, selection, visibility } from "../parts/selection";
import "../parts/trial";
import { command, entityName, session } from "../session";
import type { Client, Rule, Selection, Settings } from "../types";
import type { Catalog } from "./tools";

interface Coverage {
  protected: Record<string, string>;
  suggested: { protect: string[]; hide: string[] };
  kinds: string[];
  outside_calls: OutsideCall[];
}

interface Data {
  settings: Settings;
  coverage: Coverage;
  places: Places;
  choices: RuleChoices;
  writing: Choice[];
}

const TONES = { allow: "success", ask: "warning", deny: "error" } as const;
const itself = (it: string): Choice => [it, it];

function suggestions(ids: string[], chosen: Selection, set: (chosen: Selection) => unknown) {
  const add = (id: string) => set({ ...chosen, entities: toggled(chosen.entities, id, true) });
  const offers = ids.map((id) => button(`+ ${entityName(id)}`, () => add(id), "chip"));
  return ids.length
    ? html`<h3>${t("policy.suggested")}</h3>
        <div class="chips">${offers}</div>`
    : nothing;
}

@customElement("steward-policy")
export class Policy extends SettingsPage<Data> {
  @state() private editing?: Rule;

  protected async load() {
    const [settings, coverage, clients, { tools }, places] = await Promise.all([
      command<Settings>("settings/get"),
      command<Coverage>("policy/coverage"),
      command<Client[]>("clients/list"),
      command<Catalog>("tools/list"),
      loadPlaces(),
    ]);
    const choices = {
      ...places,
      clients: clients.map((it): Choice => [it.client_id, it.name]),
      tools: tools.map((it) => itself(it.name)),
      kinds: coverage.kinds.map(itself),
      services: Object.entries(session.hass.services).flatMap(([domain, services]) =>
        ["*", ...Object.keys(services)].map((it) => itself(`${domain}.${it}`)),
      ),
    };
    const writing = tools.filter((it) => it.plans).map((it) => itself(it.name));
    return { settings, coverage, places, choices, writing };
  }

  private protectedCard({ settings, coverage, places }: Data) {
    const set = (chosen: Selection) => this.save({ protected: chosen });
    const rows = Object.entries(coverage.protected).map(
      ([id, why]) =>
        html`<li class="row">
          <span class="grow">${entityName(id)}<small>${id} · ${why}</small></span>
        </li>`,
    );
    return card(
      t("policy.protected"),
      html`${hint(t("policy.protected_about"))} ${selection(places, settings.protected, set)}
        ${suggestions(coverage.suggested.protect, settings.protected, set)}
        <details>
          <summary>${t("policy.protected_now", { count: rows.length })}</summary>
          <ul>
            ${rows}
          </ul>
        </details>`,
    );
  }

  private hiddenCard({ settings: { visibility: now }, coverage, places }: Data) {
    return card(
      t("policy.hidden"),
      html`${hint(t("policy.hidden_about"))}
      ${visibility(places, now, (it) => this.save({ visibility: it }))}
      ${suggestions(coverage.suggested.hide, now.hide, (hide) => this.save({ visibility: { ...now, hide } }))}`,
    );
  }

  private rule(rule: Rule, index: number, { settings: { rules }, choices }: Data) {
    const name = rule.name || t("rule.numbered", { number: index + 1 });
    const raise = () => this.save({ rules: rules.toSpliced(index - 1, 2, rule, rules[index - 1]) });
    return html`<li class="row">
      <span class="grow">
        ${badge(TONES[rule.decision], t(`decision.${rule.decision}`))} ${name}
        <small>${conditions(rule, choices)}</small>
      </span>
      ${iconButton("arrow-up", t("rule.raise", { name }), raise, !index)}
      ${iconButton("pencil", t("edit_item", { name }), () => (this.editing = rule))}
      ${iconButton("delete", t("remove_item", { name }), () => this.save({ rules: rules.toSpliced(index, 1) }))}
    </li>`;
  }

  private editor(rule: Rule, { settings: { rules }, choices }: Data) {
    const close = () => (this.editing = undefined);
    const done = async (edited: Rule) => {
      // Found by content, since the list may have been loaded again while the form was open.
      const index = rules.findIndex((it) => JSON.stringify(it) === JSON.stringify(rule));
      if (await this.save({ rules: index < 0 ? [...rules, edited] : rules.with(index, edited) }))
        close();
    };
    const form = html`<steward-rule-form
      .rule=${rule}
      .choices=${choices}
      .done=${done}
    ></steward-rule-form>`;
    return dialog(t("rule.title"), form, close);
  }

  protected view(data: Data) {
    const rows = data.settings.rules.map((it, index) => this.rule(it, index, data));
    return html`${this.protectedCard(data)}
    ${outsideCalls(data.coverage.outside_calls, data.settings, (it) => this.save(it))}
    ${this.hiddenCard(data)}
    ${card(
      t("policy.rules"),
      html`${hint(t("policy.rules_about"))}
      ${
        rows.length
          ? html`<ul>
              ${rows}
            </ul>`
          : empty(t("policy.no_rules"))
      }`,
      button(t("rule.add"), () => (this.editing = { decision: "ask" }), "filled"),
    )}
    ${card(t("trial.title"), html`<steward-trial .clients=${data.choices.clients} .tools=${data.writing}></steward-trial>`)}
    ${this.editing ? this.editor(this.editing, data) : nothing}`;
  }
}
