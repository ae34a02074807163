/** The tools that other integrations publish, and how far each source is trusted. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { t } from "../i18n";
import { SettingsPage } from "../page";
import { command } from "../session";
import type { Settings } from "../types";
import { alert, type Choice, empty, field, select, toggle, toggled } from "./controls";

interface Source {
  id: string;
  name: string;
  error: string | null;
  tools: { name: string; title: string | null; description: string; read_only: boolean }[];
}

interface Data {
  sources: Source[];
  settings: Settings;
}

const LEVELS = ["none", "read", "control"] as const;

@customElement("steward-sources")
export class Sources extends SettingsPage<Data> {
  protected async load() {
    const [{ sources }, settings] = await Promise.all([
      command<Data>("tool_sources/list"),
      command<Settings>("settings/get"),
    ]);
    return { sources, settings };
  }

  private source({ id, name, error, tools }: Source, { tool_sources }: Settings) {
    const now = tool_sources[id] ?? { access: "read", read_tools: [] };
    const set = (change: object) =>
      this.save(name, { tool_sources: { ...tool_sources, [id]: { ...now, ...change } } });
    const levels = LEVELS.map((it): Choice => [it, t(`sources.${it}`)]);
    const trust = toggle(
      t("sources.trust"),
      t("sources.trust_about"),
      !!now.despite_hiding,
      (despite_hiding) => set({ despite_hiding }),
    );
    const unmarked = tools
      .filter((it) => !it.read_only)
      .map((it) =>
        toggle(
          it.title ?? it.name,
          it.description.slice(0, 200),
          now.read_tools.includes(it.name),
          (on) => set({ read_tools: toggled(now.read_tools, it.name, on) }),
        ),
      );
    return html`${field(
      name,
      select(levels, now.access, (access) => set({ access })),
    )}
    ${this.notice(name)} ${error ? alert("warning", error) : nothing}
    ${now.access === "none" ? nothing : trust}
    ${
      unmarked.length && now.access !== "none"
        ? html`<details>
            <summary>${t("sources.harmless")}</summary>
            ${unmarked}
          </details>`
        : nothing
    }`;
  }

  protected view({ sources }: Data) {
    if (!sources.length) return empty(t("sources.empty"));
    return html`${sources.map((it) => this.source(it, this.settings))}`;
  }
}
