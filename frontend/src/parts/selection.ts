/** Picking entities by id, area, label or category. */

import { html } from "lit";
import { t } from "../i18n";
import type { Selection, Visibility } from "../types";
import { chips } from "./chips";
import { hint, toggle } from "./controls";

const SORTS = ["entities", "areas", "labels", "categories"] as const;

export const selection = (chosen: Selection, set: (it: Selection) => unknown) =>
  html`<div class="grid">
    ${SORTS.map((sort) =>
      chips(t(`match.${sort}`), sort, chosen[sort], (items) => set({ ...chosen, [sort]: items })),
    )}
  </div>`;

export const visibility = (now: Visibility, set: (it: Visibility) => unknown) =>
  html`${selection(now.hide, (hide) => set({ ...now, hide }))}
    <details ?open=${SORTS.some((sort) => now.allow[sort].length)}>
      <summary>${t("policy.allow")}</summary>
      ${hint(t("policy.allow_about"))} ${selection(now.allow, (allow) => set({ ...now, allow }))}
    </details>
    ${toggle(t("policy.exposed_only"), "", now.exposed_only, (exposed_only) =>
      set({ ...now, exposed_only }),
    )}`;
