/** What holds over all clients. Each setting applies as soon as it is changed. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { t } from "../i18n";
import { SettingsPage } from "../page";
import { chips } from "../parts/chips";
import { profileChoices } from "../parts/client-form";
import {
  card,
  type Choice,
  field,
  hint,
  input,
  select,
  toggle,
  toggled,
  valueOf,
} from "../parts/controls";
import "../parts/notes";
import { command, session } from "../session";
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

@customElement("steward-settings")
export class SettingsView extends SettingsPage<Data> {
  protected async load() {
    const { entities, devices } = session.hass;
    const [settings, users] = await Promise.all([
      command<Settings>("settings/get"),
      session.hass.callWS<User[]>({ type: "config/auth/list" }),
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

  private flag(key: KeysOf<boolean>) {
    const set = (on: boolean) => this.save({ [key]: on });
    return toggle(t(`settings.${key}`), t(`settings.${key}_about`), this.data!.settings[key], set);
  }

  private count(key: "lan_port" | "retention_days") {
    const set = (text: string) => this.save({ [key]: Number(text) });
    return field(t(`settings.${key}`), input(String(this.data!.settings[key]), set, "number"));
  }

  private phones({ phones }: Settings) {
    const known = Object.keys(session.hass.services.notify ?? {}).filter((it) =>
      it.startsWith("mobile_app_"),
    );
    const rows = [...new Set([...known, ...phones])].map((phone) =>
      toggle(
        phone.replace("mobile_app_", "").replaceAll("_", " "),
        `notify.${phone}`,
        phones.includes(phone),
        (on) => this.save({ phones: toggled(phones, phone, on) }),
      ),
    );
    return html`${hint(t(rows.length ? "settings.phones_about" : "settings.no_phones"))}${rows}`;
  }

  private speakers({ settings: { llm_profiles }, speakers }: Data) {
    const choices: Choice[] = [["", t("settings.exposed")], ...profileChoices()];
    const fields = speakers.map(([id, name]) => {
      const { [id]: now = "", ...others } = llm_profiles;
      const set = (it: string) =>
        this.save({ llm_profiles: it ? { ...others, [id]: it as Profile } : others });
      return field(name, select(choices, now, set));
    });
    return fields.length
      ? html`<h3>${t("settings.speakers")}</h3>
          <div class="grid">${fields}</div>`
      : nothing;
  }

  protected view(data: Data) {
    const { settings } = data;
    const instruct = async (event: Event) => {
      if (await this.save({ instructions: valueOf(event) })) this.toast(t("saved"));
    };
    const instructions = html`<textarea
      rows="4"
      maxlength="1000"
      .value=${settings.instructions}
      @change=${instruct}
    ></textarea>`;
    return html`${card(t("settings.safety"), [this.flag("read_only"), this.flag("ask_always")])}
    ${card(t("settings.phones"), this.phones(settings))}
    ${card(t("settings.network"), [this.flag("local_only"), this.flag("lan_enabled"), settings.lan_enabled ? this.count("lan_port") : nothing])}
    ${card(t("settings.agents"), [this.flag("llm_api"), settings.llm_api ? [this.flag("llm_republish"), this.speakers(data)] : nothing])}
    ${card(t("settings.storage"), [
      this.flag("git_commits"),
      this.count("retention_days"),
      chips(
        t("settings.file_roots"),
        settings.file_roots,
        [],
        (file_roots) => this.save({ file_roots }),
        t("settings.file_roots_about"),
      ),
    ])}
    ${card(
      t("settings.screenshots"),
      field(
        "URL",
        input(settings.screenshot_url, (screenshot_url) => this.save({ screenshot_url }), "url"),
        t("settings.screenshots_about"),
      ),
    )}
    ${card(t("settings.guidance"), [
      field(t("settings.instructions"), instructions, t("settings.instructions_about")),
      html`<h3>${t("notes.title")}</h3>
        <steward-notes></steward-notes>`,
    ])}
    ${hint(t("translation_notice"))}`;
  }
}
