/** The audit's findings, each with its fix. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { named, t } from "../i18n";
import { SettingsPage } from "../page";
import {
  alert,
  badge,
  button,
  card,
  type Choice,
  field,
  hint,
  select,
  toggle,
} from "../parts/controls";
import { preview, type Write } from "../parts/preview";
import { callTool, command, entityName } from "../session";
import type { Settings } from "../types";

interface Finding {
  severity: "error" | "warning" | "info";
  message: string;
  id?: string;
  name?: string;
  file?: string;
  line?: number;
  also?: string[];
  did_you_mean?: string[];
  fix?: object[];
}

interface Audit {
  findings: Finding[];
  cursor?: string;
  incomplete?: Record<string, string[]>;
  error?: string;
}

type Data = Audit & { settings: Settings };

const PAGE = 100;
const SCHEDULES = [0, 6, 24, 168];

@customElement("steward-health")
export class Health extends SettingsPage<Data> {
  @state() private fixing?: Write;
  @state() private tidiness = false;
  protected follows = "nothing" as const;

  protected async load(cursor?: string) {
    const checks = this.tidiness ? ["all"] : [];
    const [audit, settings] = await Promise.all([
      callTool<Audit>("ha_audit", { checks, cursor, limit: PAGE }),
      command<Settings>("settings/get"),
    ]);
    if (audit.error) throw new Error(audit.error);
    return { ...audit, settings };
  }

  private again = () => this.act(this.refresh);

  private more({ findings, cursor }: Audit) {
    return this.act(async () => {
      const next = await this.load(cursor);
      this.data = { ...next, findings: [...findings, ...next.findings] };
    });
  }

  private finding({ severity, message, id, name, file, line, also, did_you_mean, fix }: Finding) {
    const write = { tool: "ha_apply", arguments: { changes: fix, reason: message } };
    const open = () =>
      (this.fixing = { ...write, title: name ?? t("health.fix"), confirm: t("health.apply") });
    const facts = [
      file && (line ? `${file}:${line}` : file),
      also && t("health.also", { others: also.join(", ") }),
      did_you_mean && t("health.near", { names: did_you_mean.join(", ") }),
    ];
    return html`<li class="row wrap">
      <span class="grow">
        ${badge(severity, named("severity", severity))} <b>${name ?? entityName(id ?? "")}</b>
        <span class="line">${message}</span>
        <small>${facts.filter(Boolean).join(" · ")}</small>
      </span>
      ${fix ? button(t("health.fix"), open) : nothing}
    </li>`;
  }

  private schedule({ audit_hours }: Settings) {
    const choices = [...new Set([...SCHEDULES, audit_hours])].map((hours): Choice => [
      String(hours),
      hours ? t("health.every", { hours }) : t("health.never"),
    ]);
    const set = (hours: string) => this.save({ audit_hours: Number(hours) });
    return field(t("health.schedule_about"), select(choices, String(audit_hours), set));
  }

  protected view(data: Data) {
    const close = () => (this.fixing = undefined);
    const skipped = Object.entries(data.incomplete ?? {}).map(
      ([check, reasons]) => `${check.replaceAll("_", " ")}. ${reasons.join(" ")}`,
    );
    const widen = (on: boolean) => ((this.tidiness = on), this.refresh());
    return html`${card(
      t("health.title"),
      html`${hint(t("health.about"))} ${toggle(t("health.tidiness"), "", this.tidiness, widen)}
      ${
        data.findings.length
          ? html`<ul>
              ${data.findings.map((it) => this.finding(it))}
            </ul>`
          : alert("success", t("health.none"))
      }
      ${data.cursor ? button(t("more"), () => this.more(data), "", this.busy) : nothing}
      ${skipped.map((what) => alert("info", t("health.skipped", { what })))}`,
      button(t("health.again"), this.again, "", this.busy),
    )}
    ${card(t("health.schedule"), this.schedule(data.settings))}
    ${this.fixing ? preview(this.fixing, close, () => (close(), this.again())) : nothing}`;
  }
}
