/** Which tools are offered, and how. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { number, t } from "../i18n";
import { SettingsPage } from "../page";
import { card, hint, switchBox, toggled } from "../parts/controls";
import "../parts/sources";
import { isOnlyAbout } from "../parts/rule-form";
import { command } from "../session";
import type { Rule, Settings, Tool } from "../types";

export interface Catalog {
  tools: Tool[];
  bytes: { full: number; compact: number };
}

type Data = Catalog & { settings: Settings };
type Column = "enabled" | "pinned" | "voice" | "ask";

const asksFor = (tool: string, rule: Rule) => isOnlyAbout(rule, "ask", "tools", tool);

@customElement("steward-tools")
export class Tools extends SettingsPage<Data> {
  protected async load() {
    const [catalog, settings] = await Promise.all([
      command<Catalog>("tools/list"),
      command<Settings>("settings/get"),
    ]);
    return { ...catalog, settings };
  }

  /** After the denials, which it must not soften, and before whatever else would allow. */
  private ask(tool: string, on: boolean) {
    const rules = this.data!.settings.rules.filter((it) => !asksFor(tool, it));
    const place = rules.findLastIndex((it) => it.decision === "deny") + 1;
    if (on) rules.splice(place, 0, { decision: "ask", tools: [tool] });
    return this.save({ rules });
  }

  private tool({ name, title, description, plans, always_pinned }: Tool, settings: Settings) {
    const isOff = settings.disabled_tools.includes(name);
    const cell = (column: Column, on: boolean, set: (on: boolean) => unknown, fixed = isOff) =>
      html`<label>
        <small>${t(`tools.${column}`)}</small>
        ${switchBox(`${t(`tools.${column}`)}: ${name}`, on, set, fixed)}
      </label>`;
    const list = (key: `${"disabled" | "pinned" | "voiceless"}_tools`, listed: boolean) =>
      this.save({ [key]: toggled(settings[key], name, listed) });
    const asks = settings.rules.some((it) => asksFor(name, it));
    return html`<li class="row wrap">
      <span class="grow" title=${description}
        >${title}<small><code>${name}</code></small></span
      >
      <div class="switches">
        ${plans ? cell("ask", asks, (on) => this.ask(name, on)) : nothing}
        ${cell("voice", !settings.voiceless_tools.includes(name), (on) => list("voiceless_tools", !on))}
        ${cell("pinned", always_pinned || settings.pinned_tools.includes(name), (on) => list("pinned_tools", on), isOff || always_pinned)}
        ${cell("enabled", !isOff, (on) => list("disabled_tools", !on), false)}
      </div>
    </li>`;
  }

  protected view({ tools, bytes, settings }: Data) {
    const size = (mode: keyof typeof bytes) =>
      html`<div><small>${t(`tools.${mode}`)}</small><b>${number(bytes[mode] / 1000)} kB</b></div>`;
    const group = (reads: boolean) =>
      html`<ul>
        ${tools.filter((it) => (it.profile === "read") === reads).map((it) => this.tool(it, settings))}
      </ul>`;
    return html`${card(
      t("tools.catalog"),
      html`<div class="figures">${size("full")}${size("compact")}</div>
        ${hint(t("tools.about"))}`,
    )}
    ${card(t("tools.writing"), group(false))} ${card(t("tools.reading"), group(true))}
    ${card(t("sources.title"), html`<steward-sources></steward-sources>`)}`;
  }
}
