/** Showing a change: its status, what it reaches, and its diff. */

import { html, nothing } from "lit";
import { moment, named, t } from "../i18n";
import { entityName, session } from "../session";
import type { Change, Outcome } from "../types";
import { alert, badge, code, icon, type Tone } from "./controls";

const TONES: Record<string, Tone> = {
  applied: "success",
  needs_restart: "warning",
  pending_approval: "warning",
  outcome_unknown: "warning",
  running: "info",
  failed: "error",
  denied: "error",
};
const LINES: Record<string, string> = { "+": "added", "-": "removed", "@": "place", "=": "object" };
/** An objection reads `action[ on entity][ (through a > b)]: why`. */
const OBJECTION = /^(.+?)(?: on (\w+\.\w+|any \w+))?(?: \(through (.+?)\))?: (.+)$/s;

export const status = ({ status, undone_by }: Change) =>
  undone_by
    ? badge("plain", t("status.undone"))
    : badge(TONES[status] ?? "plain", named("status", status));

export const diff = (text?: string) =>
  text
    ? code(text.split("\n").map((line) => html`<div class=${LINES[line[0]] ?? ""}>${line}</div>`))
    : nothing;

function serviceName(action: string): string {
  const [domain, service] = action.split(".");
  return session.hass.localize(`component.${domain}.services.${service}.name`) || action;
}

/** A summary in the home's own names. That of a call reads `service on a, b {data}`. */
export function headline({ summary }: Change): string {
  const [, action, targets, data = ""] = /^(\w+\.\w+) on (.+?)( \{.*)?$/s.exec(summary) ?? [];
  if (!action) return summary.replace(/^[a-z](?=\w* )/, (letter) => letter.toUpperCase());
  const names = targets.replace(/\w+\.\w+/g, entityName);
  return (action === targets ? names : `${names}: ${serviceName(action)}`) + data;
}

function objection(text: string) {
  const [, action, target, route, why] = OBJECTION.exec(text) ?? [];
  if (!action) return html`<li class="row">${text}</li>`;
  const way = route
    ?.split(" > ")
    .map((it) => `“${entityName(it)}”`)
    .join(" → ");
  return html`<li class="row">
    ${icon("shield-alert-outline")}
    <span class="grow">
      <b>${target ? `${entityName(target)}: ` : ""}${serviceName(action)}</b>
      ${way ? html`<span class="line">${t("change.route", { route: way })}</span>` : nothing}
      <small>${target ? `${target} · ` : ""}${why}</small>
    </span>
  </li>`;
}

export const objections = (title: string, texts?: string[]) =>
  texts?.length
    ? html`<h3>${title}</h3>
        <ul class="reach">
          ${texts.map(objection)}
        </ul>`
    : nothing;

export const failure = ({ error, faults }: Outcome) =>
  error ? alert("error", html`${error}${faults?.map((it) => html`<p>${it.error}</p>`)}`) : nothing;

/** What a dry run found. */
export const forecast = (outcome: Outcome) =>
  html`${outcome.status === "unchanged" ? alert("info", t("change.unchanged")) : nothing}
  ${failure(outcome)} ${objections(t("change.refused_for"), outcome.reasons)}
  ${objections(t("change.waits_for"), outcome.needs_approval)} ${diff(outcome.diff)}`;

export const details = (change: Change) =>
  html`<p class="hint">${change.by} · ${moment(change.at)}</p>
    ${
      change.reason
        ? html`<h3>${t("change.reason")}</h3>
            <blockquote>${change.reason}</blockquote>`
        : nothing
    }
    ${failure(change)} ${objections(t("change.waits_for"), change.asks)}
    ${
      change.arguments
        ? html`<details ?open=${"data" in change.arguments}>
            <summary>${t("change.arguments")}</summary>
            ${code(JSON.stringify(change.arguments, null, 2))}
          </details>`
        : nothing
    }
    ${diff(change.diff)}`;
