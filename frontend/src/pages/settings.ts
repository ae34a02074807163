/** What holds over all clients. Each setting applies as soon as it is changed. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { type Key, t } from "../i18n";
import { isUnmatched, loadNames, lookUp } from "../names";
import { SettingsPage } from "../page";
import { chips } from "../parts/chips";
import { profileChoices } from "../parts/client-form";
import { card, type Choice, field, hint, select, toggle, toggled } from "../parts/controls";
import "../parts/notes";
import { savedText, type TextOptions } from "../parts/saved-text";
import { command, send, session } from "../session";
import type { Profile, Settings } from "../types";

interface User {
  id: string;
  name: string;
  system_generated: boolean;
  group_ids: string[];
}

interface Data {
  settings: Settings;
  /** Those who get only what is exposed to Assist, until the owner says otherwise. */
  speakers: Choice[];
}

type KeysOf<T> = { [K in keyof Settings]: Settings[K] extends T ? K : never }[keyof Settings];
/** The settings that have a label and a description. */
type Labelled = { [K in Key]: K extends `settings.${infer Name}_about` ? Name : never }[Key];

@customElement("steward-settings")
export class SettingsView extends SettingsPage<Data> {
  protected async load() {
    const { entities, devices } = session.hass;
    const [settings, users] = await Promise.all([
      command<Settings>("settings/get"),
      send<User[]>({ type: "config/auth/list" }),
      loadNames(),
    ]);
    const people = users
      .filter((it) => !it.system_generated && !it.group_ids.includes("system-admin"))
      .map((it): Choice => [it.id, it.name]);
    const satellites = Object.values(entities)
      .filter((it) => it.entity_id.startsWith("assist_satellite.") && it.device_id)
      .map(({ device_id: id }): Choice => [
        id!,
        devices[id!].name_by_user ?? devices[id!].name ?? id!,
      ]);
    return { settings, speakers: [...people, ...satellites] };
  }

  private flag(key: KeysOf<boolean> & Labelled) {
    const name = t(`settings.${key}`);
    const set = (on: boolean) => this.save(name, { [key]: on });
    return [toggle(name, t(`settings.${key}_about`), this.settings[key], set), this.notice(name)];
  }

  private text(key: KeysOf<string | number> & Labelled, options: Partial<TextOptions> = {}) {
    const numeric = typeof this.settings[key] === "number";
    // What is no number goes as it is, for the server to refuse.
    const read = (text: string) => ({
      [key]: numeric && /^\s*\d+\s*$/.test(text) ? Number(text) : text,
    });
    return savedText({
      label: t(`settings.${key}`),
      about: t(`settings.${key}_about`),
      value: String(this.settings[key]),
      store: (text, seen) =>
        this.store("settings/update", { settings: read(text), seen: read(seen) }),
      numeric,
      ...options,
    });
  }

  private phones({ phones }: Settings) {
    const known = Object.keys(session.hass.services.notify ?? {}).filter((it) =>
      it.startsWith("mobile_app_"),
    );
    const rows = [...new Set([...known, ...phones])].map((phone) => {
      const name = phone.replace("mobile_app_", "").replaceAll("_", " ");
      const about = known.includes(phone) ? `notify.${phone}` : t("chips.unmatched");
      const set = (on: boolean) => this.save(name, { phones: toggled(phones, phone, on) });
      return [toggle(name, about, phones.includes(phone), set), this.notice(name)];
    });
    return html`${hint(t(rows.length ? "settings.phones_about" : "settings.no_phones"))}${rows}`;
  }

  private speakers(speakers: Choice[], { llm_profiles }: Settings) {
    const choices: Choice[] = [["", t("settings.exposed")], ...profileChoices()];
    // One that is gone is still listed, so that its profile can be taken back.
    const others = Object.keys(llm_profiles)
      .filter((id) => !speakers.some(([known]) => known === id))
      .map((id): Choice => [
        id,
        isUnmatched("speakers", id) ? t("chips.unmatched") : lookUp("speakers", id).name,
      ]);
    const fields = [...speakers, ...others].map(([id, name]) => {
      const { [id]: now = "", ...rest } = llm_profiles;
      const set = (it: string) =>
        this.save(name, { llm_profiles: it ? { ...rest, [id]: it as Profile } : rest });
      return html`<div>${field(name, select(choices, now, set))}${this.notice(name)}</div>`;
    });
    return fields.length
      ? html`<h3>${t("settings.speakers")}</h3>
          <div class="grid">${fields}</div>`
      : nothing;
  }

  private folders({ file_roots }: Settings) {
    const name = t("settings.file_roots");
    const set = (folders: string[]) => this.save(name, { file_roots: folders });
    return [
      chips(name, undefined, file_roots, set, t("settings.file_roots_about")),
      this.notice(name),
    ];
  }

  protected view({ speakers }: Data) {
    const { settings } = this;
    // Shown while the port is off too, since one that is in use cannot be turned on.
    const lan = html`<div class="grid">
      ${this.text("lan_host", { placeholder: t("settings.lan_host_any") })} ${this.text("lan_port")}
    </div>`;
    return html`${card(t("settings.safety"), [this.flag("read_only"), this.flag("ask_always")])}
    ${card(t("settings.phones"), this.phones(settings))}
    ${card(t("settings.network"), [this.flag("local_only"), this.flag("lan_enabled"), lan])}
    ${card(t("settings.agents"), [this.flag("llm_api"), settings.llm_api ? [this.flag("llm_republish"), this.speakers(speakers, settings)] : nothing])}
    ${card(t("settings.storage"), [
      this.flag("git_commits"),
      settings.git_commits ? nothing : this.flag("git_history"),
      this.text("retention_days"),
      this.folders(settings),
    ])}
    ${card(t("settings.screenshots"), this.text("screenshot_url"))}
    ${card(t("settings.guidance"), [
      this.text("instructions", { rows: 4, maxLength: 1000, eager: true }),
      html`<h3>${t("notes.title")}</h3>
        <steward-notes></steward-notes>`,
    ])}
    ${hint(t("translation_notice"))}`;
  }
}
