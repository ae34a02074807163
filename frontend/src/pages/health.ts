/** What is wrong in the home, and which of the owner's limits no longer match anything. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { named, t } from "../i18n";
import { loadNames, lookUp, type Unmatched } from "../names";
import { SettingsPage } from "../page";
import {
  badge,
  card,
  type Choice,
  facts,
  field,
  hint,
  link,
  list,
  select,
  toggle,
} from "../parts/controls";
import "../parts/findings";
import "../parts/scenarios";
import { command, ROOT } from "../session";
import type { Settings } from "../types";

interface Data {
  settings: Settings;
  unmatched: Unmatched[];
}

const SCHEDULES = [0, 6, 24, 168];
/** The page on which each sort of limit is edited, unless that is Policy. */
const PAGES: Record<string, "connect" | "settings" | "tools"> = {
  client_hide: "connect",
  client_allow: "connect",
  llm_profiles: "settings",
  phones: "settings",
  disabled_tools: "tools",
  pinned_tools: "tools",
  voiceless_tools: "tools",
};

function staleLimit({ sort, id, place, owner_name }: Unmatched) {
  const page = PAGES[place] ?? "policy";
  return html`<li class="row">
    <span class="grow">
      ${badge("error", t("chips.unmatched"))} <b>${lookUp(sort, id).name}</b>
      ${facts(named("limit", place), owner_name)}
    </span>
    ${link(t(`tab.${page}`), `${ROOT}/${page}`)}
  </li>`;
}

@customElement("steward-health")
export class Health extends SettingsPage<Data> {
  protected async load() {
    const [settings, unmatched] = await Promise.all([
      command<Settings>("settings/get"),
      loadNames(),
    ]);
    return { settings, unmatched };
  }

  private schedule({ audit_hours, suggest_habits }: Settings) {
    const name = t("health.schedule");
    const choices = [...new Set([...SCHEDULES, audit_hours])].map((hours): Choice => [
      String(hours),
      hours ? t("health.every", { hours }) : t("health.never"),
    ]);
    const set = (hours: string) => this.save(name, { audit_hours: Number(hours) });
    const choice = field(t("health.schedule_about"), select(choices, String(audit_hours), set));
    const habits = toggle(t("health.habits"), t("health.habits_about"), suggest_habits, (on) =>
      this.save(name, { suggest_habits: on }),
    );
    return card(name, [choice, habits, this.notice(name)]);
  }

  protected view({ unmatched }: Data) {
    const stale = [hint(t("health.unmatched_about")), list(unmatched.map(staleLimit))];
    return html`${unmatched.length ? card(t("health.unmatched"), stale) : nothing}
    ${card(t("health.title"), html`${hint(t("health.about"))}<steward-findings></steward-findings>`)}
    ${card(t("scenarios.title"), html`${hint(t("scenarios.about"))}<steward-scenarios></steward-scenarios>`)}
    ${this.schedule(this.settings)}`;
  }
}
