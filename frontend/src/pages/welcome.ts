/** The first run: connecting an app, then a review of what waits for the owner in this home. */

import { html, nothing } from "lit";
import { customElement } from "lit/decorators.js";
import { t } from "../i18n";
import { loadNames } from "../names";
import { SettingsPage } from "../page";
import { alert, button, card } from "../parts/controls";
import { footer } from "../parts/form";
import { outsideCalls } from "../parts/outside-calls";
import { type Coverage, protectedCard } from "../parts/protection";
import "../parts/setup";
import { command, navigate } from "../session";
import type { Client, Settings } from "../types";

interface Data {
  settings: Settings;
  coverage: Coverage;
  client?: Client;
  addresses: Record<string, string>;
}

@customElement("steward-welcome")
export class Welcome extends SettingsPage<Data> {
  protected async load() {
    const [settings, coverage, [client], { addresses }] = await Promise.all([
      command<Settings>("settings/get"),
      command<Coverage>("policy/coverage"),
      command<Client[]>("clients/list"),
      command<Pick<Data, "addresses">>("connection/check"),
      loadNames(),
    ]);
    return { settings, coverage, client, addresses };
  }

  private finish = () =>
    this.act(t("not_saved"), async () => {
      await command("settings/update", { settings: { reviewed: true } });
      navigate("connect");
    });

  protected view({ coverage, client, addresses }: Data) {
    // The last screen of the set-up links here with the app that was picked.
    const picked = new URLSearchParams(location.search).get("app") ?? "";
    const setup = html`<steward-setup
      .client=${client}
      .picked=${picked}
      .addresses=${addresses}
    ></steward-setup>`;
    return html`${client ? card(t("setup.title", { name: client.name }), setup) : nothing}
    ${alert("info", t("welcome.about"))} ${protectedCard(coverage, this.form)}
    ${outsideCalls(coverage.outside_calls, this.form, { allowances: false })}
    ${footer(this.notice(), button(t("welcome.finish"), this.finish, "filled", this.busy))}`;
  }
}
