/** The audit's findings, each with its fix and a way to put it aside. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { moment, named, t } from "../i18n";
import { Page } from "../page";
import { command } from "../session";
import { alert, badge, button, disclosure, facts, hint, list, technical, toggle } from "./controls";
import { preview, type Write } from "./preview";

interface Finding {
  key: string;
  severity: "error" | "warning" | "info";
  title: string;
  text: string;
  place?: string;
  also?: string[];
  /** Names that may have been meant. */
  near?: string[];
  detail?: string;
  aside: boolean;
  fix?: { changes: object[]; mends: number; of: number };
}

interface Audit {
  at: string | number;
  findings: Finding[];
  /** Automations that would do what someone does by hand, day after day. */
  suggestions?: Finding[];
  skipped?: string[];
  /** Whether the home has changed since. */
  stale?: boolean;
}

const PAGE = 50;
const FEW = 3;

@customElement("steward-findings")
export class Findings extends Page<Audit> {
  @state() private fixing?: Write;
  @state() private tidiness = false;
  @state() private shown = PAGE;
  /** Whether each finding that was moved here was aside before. It stays in that list for now. */
  private wasAside = new Map<string, boolean>();

  /** The last result comes at once. If it is old when the page opens, a new one follows. */
  protected async load() {
    const audit = await command<Audit>("findings/list", { tidiness: this.tidiness });
    if (audit.stale && !this.data) void this.check();
    return audit;
  }

  private check = () =>
    this.act(t("health.not_checked"), async () => {
      const audit = await command<Audit>("findings/list", {
        tidiness: this.tidiness,
        refresh: true,
      });
      this.show(audit);
    });

  private putAside({ key, aside }: Finding) {
    if (!this.wasAside.has(key)) this.wasAside.set(key, aside);
    const work = async () => {
      await command("findings/put_aside", { key, aside: !aside });
      await this.refresh();
    };
    return this.act(t("not_saved"), work, key);
  }

  private finding(finding: Finding) {
    const { key, severity, title, text, place, also = [], near, detail, aside, fix } = finding;
    const isHabit = this.data!.suggestions?.includes(finding);
    const caveat =
      fix && fix.mends < fix.of ? t("health.partial", { mends: fix.mends, of: fix.of }) : "";
    const write = { tool: "ha_apply", arguments: { changes: fix?.changes, reason: text } };
    const open = () =>
      (this.fixing = {
        ...write,
        title,
        caveat,
        confirm: t(isHabit ? "health.create" : "health.apply"),
      });
    const others = t("health.also", { others: also.join(", ") });
    return html`<li>
      <div class="row wrap finding">
        <div class="grow">
          ${aside ? badge("plain", t("health.aside")) : badge(severity, named("severity", severity))}
          <b>${title}</b>
          <span class="line">${text}</span>
          ${facts(near?.length && t("health.near", { names: near.join(", ") }))} ${facts(place)}
          ${facts(also.length && also.length <= FEW && others)} ${facts(caveat)}
          ${technical(detail)}
          ${also.length > FEW ? disclosure(t("health.also_count", { count: also.length }), hint(also.join(", "))) : nothing}
        </div>
        <div class="buttons">
          ${fix ? button(t(isHabit ? "health.preview" : "health.fix"), open) : nothing}
          ${button(t(aside ? "health.bring_back" : "health.put_aside"), () => this.putAside(finding), "plain")}
        </div>
      </div>
      ${this.notice(key)}
    </li>`;
  }

  private rows(findings: Finding[]) {
    const rows = repeat(
      findings.slice(0, this.shown),
      (it) => it.key,
      (it) => this.finding(it),
    );
    return html`${list(rows)}
    ${findings.length > this.shown ? button(t("more"), () => (this.shown += PAGE)) : nothing}`;
  }

  protected view({ at, findings, suggestions = [], skipped = [] }: Audit) {
    const isAside = (it: Finding) => this.wasAside.get(it.key) ?? it.aside;
    const [open, habits] = [findings, suggestions].map((all) => all.filter((it) => !isAside(it)));
    const aside = [...findings, ...suggestions].filter(isAside);
    const widen = (on: boolean) => ((this.tidiness = on), this.attempt("", () => this.refresh()));
    const checking = this.isRunning();
    const close = () => ((this.fixing = undefined), this.check());
    return html`${toggle(t("health.tidiness"), "", this.tidiness, widen)}
      <div class="row">
        <small class="grow"
          >${checking ? t("health.checking") : t("health.checked", { when: moment(at), count: open.length })}</small
        >
        ${button(t("health.again"), this.check, "", checking)}
      </div>
      ${checking ? nothing : this.notice()}
      ${open.length ? this.rows(open) : alert("success", t("health.none"))}
      ${
        habits.length
          ? html`<h3>${t("policy.suggested")}</h3>
              ${this.rows(habits)}`
          : nothing
      }
      ${aside.length ? disclosure(t("health.aside_count", { count: aside.length }), this.rows(aside)) : nothing}
      ${skipped.map((what) => alert("info", what))}
      ${this.fixing ? preview(this.fixing, close) : nothing}`;
  }
}
