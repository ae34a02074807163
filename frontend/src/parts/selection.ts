/** Picking entities by id, area, label or category. */

import { html } from "lit";
import { t } from "../i18n";
import { entityName, session } from "../session";
import type { Selection, Visibility } from "../types";
import { chips } from "./chips";
import { type Choice, hint, toggle } from "./controls";

export type Places = Record<keyof Selection, Choice[]>;

const PARTS = ["entities", "areas", "labels", "categories"] as const;
const CATEGORY_SCOPES = ["automation", "script", "scene", "helpers"];

export async function loadPlaces(): Promise<Places> {
  const { hass } = session;
  const [labels, ...categories] = await Promise.all(
    [
      { type: "config/label_registry/list" },
      ...CATEGORY_SCOPES.map((scope) => ({ type: "config/category_registry/list", scope })),
    ].map((message) => hass.callWS<Record<string, string>[]>(message)),
  );
  return {
    entities: Object.keys(hass.states).map((id) => [id, entityName(id)]),
    areas: Object.values(hass.areas).map((it) => [it.area_id, it.name]),
    labels: labels.map((it) => [it.label_id, it.name]),
    categories: categories.flat().map((it) => [it.category_id, it.name]),
  };
}

export const selection = (places: Places, chosen: Selection, set: (it: Selection) => unknown) =>
  html`<div class="grid">
    ${PARTS.map((part) =>
      chips(t(`match.${part}`), chosen[part], places[part], (items) =>
        set({ ...chosen, [part]: items }),
      ),
    )}
  </div>`;

export const visibility = (places: Places, now: Visibility, set: (it: Visibility) => unknown) =>
  html`${selection(places, now.hide, (hide) => set({ ...now, hide }))}
    <details ?open=${PARTS.some((part) => now.allow[part].length)}>
      <summary>${t("policy.allow")}</summary>
      ${hint(t("policy.allow_about"))}
      ${selection(places, now.allow, (allow) => set({ ...now, allow }))}
    </details>
    ${toggle(t("policy.exposed_only"), "", now.exposed_only, (exposed_only) =>
      set({ ...now, exposed_only }),
    )}`;
