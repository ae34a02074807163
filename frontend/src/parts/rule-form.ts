/** One of the owner's rules, as a line and as a form. */

import { html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { moment, t } from "../i18n";
import { Part } from "../page";
import type { Rule } from "../types";
import { chips } from "./chips";
import { alert, type Choice, field, hint, input, select, submitting, timeInput } from "./controls";

const LISTS = ["clients", "tools", "services", "entities", "areas", "labels", "kinds"] as const;
const DECISIONS = ["allow", "ask", "deny"] as const;
const TESTS = ["equals", "contains", "above", "below"] as const;

export type RuleChoices = Record<(typeof LISTS)[number], Choice[]>;

export function conditions(rule: Rule, choices: RuleChoices): string {
  const { argument, fingerprint, until } = rule;
  const lists = LISTS.filter((key) => rule[key]?.length).map((key) => {
    const names = rule[key]!.map((id) => choices[key].find(([value]) => value === id)?.[1] ?? id);
    return `${t(`match.${key}`)}: ${names.join(", ")}`;
  });
  const tests = TESTS.filter((test) => argument && test in argument).map(
    (test) => `${t(`rule.${test}`).toLowerCase()} ${argument![test]}`,
  );
  const parts = [
    ...lists,
    argument && `${argument.path} ${tests.join(", ")}`,
    fingerprint && t("rule.exact"),
    until && t("expires", { when: moment(until) }),
  ];
  return parts.filter(Boolean).join(" · ") || t("rule.everything");
}

/** `true` and `21` are meant as JSON, and any other text as itself. */
function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

@customElement("steward-rule-form")
export class RuleForm extends Part {
  @property({ attribute: false }) rule!: Rule;
  @property({ attribute: false }) choices!: RuleChoices;
  @property({ attribute: false }) done!: (rule: Rule) => unknown;
  private changes: Partial<Rule> = {};

  private get draft(): Rule {
    return { ...this.rule, ...this.changes };
  }

  private edit(change: Partial<Rule>): void {
    Object.assign(this.changes, change);
    this.requestUpdate();
  }

  private argument() {
    const argument = this.draft.argument ?? {};
    const set = (key: string) => (text: string) => {
      const { [key]: _, ...rest } = this.draft.argument ?? {};
      const next = text ? { ...rest, [key]: key === "equals" ? parsed(text) : text } : rest;
      this.edit({ argument: Object.keys(next).length ? next : null });
    };
    const box = (key: "path" | (typeof TESTS)[number]) =>
      field(
        t(`rule.${key}`),
        input(
          String(argument[key] ?? ""),
          set(key),
          ["above", "below"].includes(key) ? "number" : "text",
        ),
      );
    return html`<details ?open=${!!this.rule.argument}>
      <summary>${t("rule.argument")}</summary>
      ${box("path")}
      <div class="grid tight">${TESTS.map(box)}</div>
    </details>`;
  }

  protected render() {
    const { draft } = this;
    const decisions = DECISIONS.map((it): Choice => [it, t(`decision.${it}`)]);
    const decide = (it: string) => this.edit({ decision: it as Rule["decision"] });
    const isBare = !(
      draft.argument ||
      draft.fingerprint ||
      LISTS.some((key) => draft[key]?.length)
    );
    return html`<form @submit=${submitting(() => this.done(this.draft))}>
      <div class="grid">
        ${field(t("rule.decision"), select(decisions, draft.decision, decide))}
        ${field(
          t("name"),
          input(draft.name ?? "", (name) => this.edit({ name })),
        )}
      </div>
      ${hint(t("rule.about"))}
      <div class="grid">
        ${LISTS.map((key) => chips(t(`match.${key}`), draft[key] ?? [], this.choices[key], (items) => this.edit({ [key]: items })))}
        ${field(
          t("client.expires"),
          timeInput(draft.until, (until) => this.edit({ until })),
        )}
      </div>
      ${this.argument()}
      ${isBare && draft.decision === "allow" ? alert("warning", t("rule.too_wide")) : nothing}
      <div class="actions">
        <button class="filled" ?disabled=${!!draft.argument && !draft.argument.path}>
          ${t("save")}
        </button>
      </div>
    </form>`;
  }
}

/** Tell whether a rule decides one tool or service, and is not a narrower one of the owner's. */
export function isOnlyAbout(
  { decision, name: _, ...fields }: Rule,
  wanted: Rule["decision"],
  field: "tools" | "services",
  value: string,
): boolean {
  const { [field]: own, ...rest } = fields;
  const isBare = Object.values(rest).every((it) => !it || (Array.isArray(it) && !it.length));
  return decision === wanted && own?.join() === value && isBare;
}
