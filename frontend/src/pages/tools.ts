/** Which tools are offered, and how. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { number, t } from "../i18n";
import { SettingsPage } from "../page";
import { alert, card, facts, hint, switchBox, toggled } from "../parts/controls";
import "../parts/sources";
import { ruleName } from "../parts/rule-form";
import { command } from "../session";
import type { Settings, Tool } from "../types";

export interface Catalog {
  tools: Tool[];
  bytes: { full: number; compact: number };
}

type Data = Catalog & { settings: Settings };
type Column = "enabled" | "pinned" | "voice" | "ask";

@customElement("steward-tools")
export class Tools extends SettingsPage<Data> {
  protected async load() {
    const [catalog, settings] = await Promise.all([
      command<Catalog>("tools/list"),
      command<Settings>("settings/get"),
    ]);
    return { ...catalog, settings };
  }

  /** What the switches alone would not tell: where a limit also holds, and where it does not. */
  private remarks({ asks, overridden_by, also_holds_for }: Tool, isOff: boolean) {
    const titles = this.data!.tools.filter((it) => also_holds_for.includes(it.name)).map(
      (it) => it.title,
    );
    const earlier = this.settings.rules.flatMap((it, index) =>
      overridden_by.includes(it.id) ? [ruleName(it, index)] : [],
    );
    return html`${(asks || isOff) && titles.length ? facts(t("tools.also", { names: titles.join(", ") })) : nothing}
    ${asks && earlier.length ? alert("warning", t("tools.overridden", { names: earlier.join(", ") })) : nothing}`;
  }

  private tool(tool: Tool, settings: Settings) {
    const { name, title, description, plans, always_pinned, asks } = tool;
    const isOff = settings.disabled_tools.includes(name);
    const cell = (column: Column, on: boolean, set: (on: boolean) => unknown, fixed = isOff) =>
      html`<label>
        <small>${t(`tools.${column}`)}</small>
        ${switchBox(`${t(`tools.${column}`)}: ${name}`, on, set, fixed)}
      </label>`;
    const list = (key: `${"disabled" | "pinned" | "voiceless"}_tools`, listed: boolean) =>
      this.save(title, { [key]: toggled(settings[key], name, listed) });
    return html`<li>
      <div class="row wrap">
        <span class="grow" title=${description}
          >${title}<small><code>${name}</code></small></span
        >
        <div class="switches">
          ${plans ? cell("ask", asks, (on) => this.write(title, "tools/ask", { tool: name, on })) : nothing}
          ${cell("voice", !settings.voiceless_tools.includes(name), (on) => list("voiceless_tools", !on))}
          ${cell("pinned", always_pinned || settings.pinned_tools.includes(name), (on) => list("pinned_tools", on), isOff || always_pinned)}
          ${cell("enabled", !isOff, (on) => list("disabled_tools", !on), false)}
        </div>
      </div>
      ${this.notice(title)} ${this.remarks(tool, isOff)}
    </li>`;
  }

  protected view({ tools, bytes }: Data) {
    const size = (mode: keyof typeof bytes) =>
      html`<div><small>${t(`tools.${mode}`)}</small><b>${number(bytes[mode] / 1000)} kB</b></div>`;
    const group = (reads: boolean) =>
      html`<ul>
        ${tools.filter((it) => (it.profile === "read") === reads).map((it) => this.tool(it, this.settings))}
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
