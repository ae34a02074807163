/** The audit's findings, each with its fix. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { named, t } from "../i18n";
import { Page } from "../page";
import { alert, badge, button, card, hint, type Tone } from "../parts/controls";
import { preview, type Write } from "../parts/preview";
import { callTool } from "../session";

interface Finding {
  severity: string;
  check: string;
  message: string;
  place?: string;
  fix?: object[];
}

interface Audit {
  findings: Finding[];
  cursor?: string;
  skipped?: string[];
  error?: string;
}

const TONES: Record<string, Tone> = { error: "error", warning: "warning" };

@customElement("steward-health")
export class Health extends Page<Audit> {
  @state() private fixing?: Write;
  protected follows = "nothing" as const;

  protected async load(cursor?: string) {
    const audit = await callTool<Audit>("ha_audit", { cursor });
    if (audit.error) throw new Error(audit.error);
    return audit;
  }

  private more({ findings, cursor }: Audit) {
    return this.act(async () => {
      const next = await this.load(cursor);
      this.data = { ...next, findings: [...findings, ...next.findings] };
    });
  }

  private finding({ severity, check, message, place, fix }: Finding) {
    const write = { tool: "ha_apply", arguments: { changes: fix, reason: message } };
    const open = () =>
      (this.fixing = { ...write, title: t("health.fix"), confirm: t("health.apply") });
    return html`<li class="row">
      <span class="grow">
        ${badge(TONES[severity] ?? "info", named("severity", severity))} ${message}
        <small>${[check.replaceAll("_", " "), place].filter(Boolean).join(" · ")}</small>
      </span>
      ${fix ? button(t("health.fix"), open) : nothing}
    </li>`;
  }

  protected view(audit: Audit) {
    const close = () => (this.fixing = undefined);
    const again = () => this.act(this.refresh);
    return html`${card(
      t("health.title"),
      html`${hint(t("health.about"))}
      ${audit.skipped?.map((it) => alert("warning", t("health.skipped", { what: it })))}
      ${
        audit.findings.length
          ? html`<ul>
              ${audit.findings.map((it) => this.finding(it))}
            </ul>`
          : alert("success", t("health.none"))
      }
      ${audit.cursor ? button(t("more"), () => this.more(audit), "", this.busy) : nothing}`,
      button(t("health.again"), again, "", this.busy),
    )}
    ${this.fixing ? preview(this.fixing, close, () => (close(), again())) : nothing}`;
  }
}
