/** The saved tests of the home: whether each passes, what it checked, and its lock. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { repeat } from "lit/directives/repeat.js";
import { moment, t, timeOfDay } from "../i18n";
import { Page } from "../page";
import { command } from "../session";
import {
  alert,
  badge,
  button,
  disclosure,
  empty,
  facts,
  hint,
  iconButton,
  list,
  switchBox,
} from "./controls";
import { preview, type Write } from "./preview";

interface Result {
  at: string;
  passed: boolean;
  checks: { text: string; passed: boolean }[];
  notes: string[];
  timeline: {
    at: string;
    sort: "input" | "call" | "passed" | "failed";
    text: string;
    by?: string;
  }[];
}

interface Scenario {
  id: string;
  name: string;
  locked: boolean;
  /** Whether the home was edited since the result. */
  stale: boolean;
  result: Result | null;
}

const verdict = (passed: boolean) =>
  passed ? badge("success", t("scenarios.passes")) : badge("error", t("scenarios.fails"));

function report({ checks, notes, timeline }: Result) {
  const failed = checks
    .filter((it) => !it.passed)
    .map((it) => html`<span class="line">${it.text}</span>`);
  const events = timeline.map(
    ({ at, sort, text, by }) =>
      html`<li class="row">
        <span class="grow"
          >${text}${facts(timeOfDay(at), by, sort === "input" && t("scenarios.input"))}</span
        >
        ${sort === "passed" || sort === "failed" ? verdict(sort === "passed") : nothing}
      </li>`,
  );
  return html`${failed.length ? alert("warning", failed) : nothing}
  ${disclosure(t("scenarios.details"), [
    checks.map((it) => html`<p>${verdict(it.passed)} ${it.text}</p>`),
    notes.map((it) => hint(it)),
    list(events),
  ])}`;
}

@customElement("steward-scenarios")
export class Scenarios extends Page<Scenario[]> {
  @state() private removing?: Write;

  /** Those without a current result are run when the page opens. */
  protected async load() {
    const scenarios = await command<Scenario[]>("scenarios/list");
    if (!this.data) void this.runAll(scenarios.filter((it) => it.stale || !it.result));
    return scenarios;
  }

  private async send(type: "run" | "lock", fields: object): Promise<void> {
    const row = await command<Scenario>(`scenarios/${type}`, fields);
    this.show(this.data!.map((it) => (it.id === row.id ? row : it)));
  }

  private run({ id }: Scenario) {
    return this.act(
      t("scenarios.not_run"),
      () => this.send("run", { scenario_id: id }),
      `run ${id}`,
    );
  }

  /** One after another, since each takes a simulated home. */
  private runAll(scenarios: Scenario[]) {
    return this.act("", async () => {
      for (const it of scenarios) if (this.isConnected) await this.run(it);
    });
  }

  private scenario(scenario: Scenario) {
    const { id, name, locked, stale, result } = scenario;
    const label = `${t("scenarios.locked")}: ${name}`;
    const lock = (on: boolean) =>
      this.attempt(
        t("not_saved_item", { name: label }),
        () => this.send("lock", { scenario_id: id, locked: on }),
        `lock ${id}`,
      );
    const title = t("remove_item", { name });
    const write = {
      tool: "ha_apply",
      arguments: { changes: [{ op: "delete", kind: "scenario", id }] },
    };
    const remove = () => (this.removing = { ...write, title, confirm: t("remove") });
    return html`<li>
      <div class="row wrap">
        <span class="grow">
          ${result ? verdict(result.passed) : nothing} <b>${name}</b>
          ${facts(result ? moment(result.at) : t("scenarios.never"), result && stale && t("scenarios.stale"))}
        </span>
        <div class="switches">
          ${button(t("scenarios.run"), () => this.run(scenario), "", this.isRunning(`run ${id}`))}
          <label><small>${t("scenarios.locked")}</small>${switchBox(label, locked, lock)}</label>
          ${iconButton("delete", title, remove, locked)}
        </div>
      </div>
      ${this.notice(`run ${id}`)} ${this.notice(`lock ${id}`)} ${result ? report(result) : nothing}
    </li>`;
  }

  protected view(scenarios: Scenario[]) {
    const close = () => (this.removing = undefined);
    return [this.rows(scenarios), this.removing ? preview(this.removing, close) : nothing];
  }

  private rows(scenarios: Scenario[]) {
    if (!scenarios.length) return empty(t("scenarios.none"));
    return html`${list(
        repeat(
          scenarios,
          (it) => it.id,
          (it) => this.scenario(it),
        ),
      )}
      <div class="row">
        <small class="grow">${t("scenarios.locked_about")}</small>
        ${button(t("scenarios.run_all"), () => this.runAll(scenarios), "", this.isRunning())}
      </div>`;
  }
}
