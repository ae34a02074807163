/** One of the owner's rules, as a line and as a form. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { moment, t } from "../i18n";
import { isUnmatched, lookUp, type Named, resolve } from "../names";
import { Part } from "../page";
import type { Rule } from "../types";
import { chips } from "./chips";
import { alert, type Choice, field, hint, input, select, timeInput, valueOf } from "./controls";
import { footer, form, submitButton } from "./form";

const LISTS = ["clients", "tools", "services", "entities", "areas", "labels", "kinds"] as const;
const DECISIONS = ["allow", "ask", "deny"] as const;
const TESTS = ["equals", "contains", "above", "below"] as const;

export const ruleName = (rule: Rule, index: number) =>
  rule.name || t("rule.numbered", { number: index + 1 });

export const isExpired = ({ until }: Rule) => !!until && until * 1000 <= Date.now();

export const hasUnmatched = (rule: Rule) =>
  LISTS.some((sort) => rule[sort]?.some((id) => isUnmatched(sort, id))) ||
  isUnmatched("arguments", String(rule.argument?.path));

export function conditions(rule: Rule): string {
  const { argument, fingerprint, until } = rule;
  const lists = LISTS.filter((sort) => rule[sort]?.length).map(
    (sort) => `${t(`match.${sort}`)}: ${rule[sort]!.map((id) => lookUp(sort, id).name).join(", ")}`,
  );
  const tests = TESTS.filter((test) => argument && test in argument).map(
    (test) => `${t(`rule.${test}`).toLowerCase()} ${argument![test]}`,
  );
  const parts = [
    ...lists,
    argument && `${argument.path} ${tests.join(", ")}`,
    fingerprint && t("rule.exact"),
  ];
  const end = until
    ? ` · ${t(isExpired(rule) ? "expired" : "expires", { when: moment(until) })}`
    : "";
  return (parts.filter(Boolean).join(" · ") || t("rule.everything")) + end;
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
  /** The rule as it was when the form opened. A new one has only an id and a decision. */
  @property({ attribute: false }) rule!: Rule;
  /** The rule as it is stored now, if it is. */
  @property({ attribute: false }) stored?: Rule;
  @property({ attribute: false }) store!: (fields: object) => Promise<unknown>;
  @state() private changes: Partial<Rule> = {};
  /** The stored rule that the changes are made to. */
  @state() private seen?: Rule;
  @state() private paths: Named[] = [];
  /** The value's test as it was typed, since "1." would not survive being parsed. */
  private typed: Record<string, string> = {};

  connectedCallback(): void {
    super.connectedCallback();
    this.seen = this.stored;
  }

  private get draft(): Rule {
    return { ...(this.seen ?? this.rule), ...this.changes };
  }

  private edit(change: Partial<Rule>): void {
    this.changes = { ...this.changes, ...change };
  }

  private async submit(): Promise<void> {
    const fields = { rule: this.draft, seen: this.seen };
    const failure = await this.act(t("rule.not_saved"), () => this.store(fields));
    // The form now shows the other edit under this one, and the next Save keeps both.
    if (failure?.code === "conflict") this.seen = this.stored;
  }

  private argument() {
    const argument = this.draft.argument ?? {};
    const set = (key: string) => (text: string) => {
      this.typed[key] = text;
      const { [key]: _, ...rest } = this.draft.argument ?? {};
      const next = text ? { ...rest, [key]: key === "equals" ? parsed(text) : text } : rest;
      this.edit({ argument: Object.keys(next).length ? next : null });
    };
    const shown = (key: string) => this.typed[key] ?? String(argument[key] ?? "");
    const suggest = async (event: Event) => {
      const found = await resolve("arguments", valueOf(event)).catch(() => undefined);
      this.paths = found?.candidates ?? [];
    };
    const path = html`<input
        list="paths"
        autocapitalize="none"
        .value=${shown("path")}
        @focus=${suggest}
        @input=${(event: Event) => (set("path")(valueOf(event)), suggest(event))}
      />
      <datalist id="paths">
        ${this.paths.map((it) => html`<option value=${it.id}></option>`)}
      </datalist>`;
    const box = (key: (typeof TESTS)[number]) => {
      const type = key === "above" || key === "below" ? "number" : "text";
      return field(t(`rule.${key}`), input(shown(key), set(key), type));
    };
    return html`<details ?open=${!!this.rule.argument}>
      <summary>${t("rule.argument")}</summary>
      ${field(t("rule.path"), path)}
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
    const content = html`<div class="grid">
        ${field(t("rule.decision"), select(decisions, draft.decision, decide))}
        ${field(
          t("name"),
          input(draft.name ?? "", (name) => this.edit({ name })),
        )}
      </div>
      ${hint(t("rule.about"))}
      <div class="grid">
        ${LISTS.map((sort) => chips(t(`match.${sort}`), sort, draft[sort] ?? [], (items) => this.edit({ [sort]: items })))}
        ${field(
          t("client.expires"),
          timeInput(draft.until, (until) => this.edit({ until })),
        )}
      </div>
      ${this.argument()}
      ${footer(
        [
          isBare && draft.decision === "allow" ? alert("warning", t("rule.too_wide")) : nothing,
          this.notice(),
        ],
        submitButton(t("save"), this.busy),
      )}`;
    return form(content, () => this.submit());
  }
}
