/** Protected and hidden entities, the owner's rules, and a way to try them. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../i18n";
import { loadNames } from "../names";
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
  list,
  toggle,
  toggled,
} from "../parts/controls";
import { confirmation } from "../parts/form";
import { outsideCalls } from "../parts/outside-calls";
import { type Coverage, protectedCard, suggestions } from "../parts/protection";
import { conditions, hasUnmatched, isExpired, ruleName } from "../parts/rule-form";
import { selection, visibility } from "../parts/selection";
import "../parts/trial";
import { command, newId } from "../session";
import type { Client, Rule, Selection, Settings, Visibility } from "../types";
import type { Catalog } from "./tools";

interface Data {
  settings: Settings;
  coverage: Coverage;
  clients: Choice[];
  writing: Choice[];
}

const TONES = { allow: "success", ask: "warning", deny: "error" } as const;

@customElement("steward-policy")
export class Policy extends SettingsPage<Data> {
  @state() private editing?: Rule;
  @state() private removing?: { rule_id: string; name: string };

  protected async load() {
    const [settings, coverage, clients, { tools }] = await Promise.all([
      command<Settings>("settings/get"),
      command<Coverage>("policy/coverage"),
      command<Client[]>("clients/list"),
      command<Catalog>("tools/list"),
      loadNames(),
    ]);
    return {
      settings,
      coverage,
      clients: clients.map((it): Choice => [it.client_id, it.name]),
      writing: tools
        .filter((it) => it.plans)
        .map((it): Choice => [it.name, `${it.title} (${it.name})`]),
    };
  }

  private unlistedCard({ unlisted, unlist_hidden }: Settings) {
    const name = t("policy.unlisted");
    const set = (chosen: Selection) => this.save(name, { unlisted: chosen });
    const category = (id: "diagnostic" | "config") =>
      toggle(t(`policy.unlist_${id}`), "", unlisted.categories.includes(id), (on) =>
        set({ ...unlisted, categories: toggled(unlisted.categories, id, on) }),
      );
    const hidden = toggle(t("policy.unlist_hidden"), "", unlist_hidden, (on) =>
      this.save(name, { unlist_hidden: on }),
    );
    return card(name, [
      hint(t("policy.unlisted_about")),
      [category("diagnostic"), category("config"), hidden],
      selection(unlisted, set),
      this.notice(name),
    ]);
  }

  private hiddenCard({ suggested }: Coverage) {
    const [name, now] = [t("policy.hidden"), this.settings.visibility];
    const set = (it: Visibility) => this.save(name, { visibility: it });
    return card(
      name,
      html`${hint(t("policy.hidden_about"))} ${visibility(now, set)} ${this.notice(name)}
      ${suggestions(suggested.hide, now.hide, (hide) => set({ ...now, hide }))}`,
    );
  }

  private rule(rule: Rule, index: number, rules: Rule[]) {
    const [name, rule_id] = [ruleName(rule, index), rule.id];
    const move = () => this.store("rules/move", { rule_id, before: rules[index - 1].id });
    const expired = isExpired(rule);
    return html`<li>
      <div class="row">
        <span class="grow">
          ${badge(expired ? "plain" : TONES[rule.decision], t(`decision.${rule.decision}`))}
          ${expired ? html`<s>${name}</s> ${badge("plain", t("status.expired"))}` : name}
          ${hasUnmatched(rule) ? badge("error", t("rule.unmatched")) : nothing}
          <small>${conditions(rule)}</small>
        </span>
        ${iconButton("arrow-up", t("rule.raise", { name }), () => this.act(t("not_saved"), move, rule_id), !index)}
        ${iconButton("pencil", t("edit_item", { name }), () => (this.editing = rule))}
        ${iconButton("delete", t("remove_item", { name }), () => (this.removing = { rule_id, name }))}
      </div>
      ${this.notice(rule_id)}
    </li>`;
  }

  private rulesCard({ rules }: Settings) {
    const rows = repeat(
      rules,
      (it) => it.id,
      (it, index) => this.rule(it, index, rules),
    );
    return card(
      t("policy.rules"),
      [hint(t("policy.rules_about")), rules.length ? list(rows) : empty(t("policy.no_rules"))],
      button(t("rule.add"), () => (this.editing = { id: newId(), decision: "ask" }), "filled"),
    );
  }

  private editor(rule: Rule) {
    const close = () => (this.editing = undefined);
    const store = async (fields: object) => {
      await this.store("rules/save", fields);
      close();
    };
    const stored = this.settings.rules.find((it) => it.id === rule.id);
    const form = html`<steward-rule-form
      .rule=${rule}
      .stored=${stored}
      .store=${store}
    ></steward-rule-form>`;
    return dialog(t("rule.title"), form, close);
  }

  private removal({ rule_id, name }: { rule_id: string; name: string }) {
    const close = () => ((this.removing = undefined), this.forget());
    const remove = () =>
      this.act(t("not_done"), async () => {
        await this.store("rules/delete", { rule_id });
        close();
      });
    const question = confirmation(
      t("rule.remove_about"),
      t("remove"),
      remove,
      close,
      this.notice(),
    );
    return dialog(t("remove_item", { name }), question, close);
  }

  protected view({ coverage, clients, writing }: Data) {
    return html`${protectedCard(coverage, this.form)}
    ${outsideCalls(coverage.outside_calls, this.form)} ${this.unlistedCard(this.settings)}
    ${this.hiddenCard(coverage)} ${this.rulesCard(this.settings)}
    ${card(t("trial.title"), html`<steward-trial .clients=${clients} .tools=${writing} .basis=${JSON.stringify(this.settings)}></steward-trial>`)}
    ${this.editing ? this.editor(this.editing) : nothing}
    ${this.removing ? this.removal(this.removing) : nothing}`;
  }
}
