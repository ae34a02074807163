/** Showing a change: what it does in words, what it reaches, how it ended, and its diff. */

import { html, nothing } from "lit";
import { styleMap } from "lit/directives/style-map.js";
import { moment, named, t } from "../i18n";
import type { Change, How, Outcome } from "../types";
import {
  alert,
  badge,
  code,
  disclosure,
  facts,
  folded,
  icon,
  technical,
  type Tone,
} from "./controls";

const TONES: Record<string, Exclude<Tone, "plain">> = {
  applied: "success",
  needs_restart: "warning",
  pending_approval: "warning",
  outcome_unknown: "warning",
  void: "warning",
  running: "info",
  scheduled: "info",
  failed: "error",
  denied: "error",
};
const HOW_TONES = { added: "success", changed: "info", removed: "error" } as const;
const LINES: Record<string, string> = { "+": "added", "-": "removed", "@": "place", "=": "object" };
const FEW = 6;

export const status = ({ status, undone_by }: Change) =>
  undone_by
    ? badge("plain", t("status.undone"))
    : badge(TONES[status] ?? "plain", named("status", status));

/** Who decided it, or which rules let it through without a question. */
export function decider({ status, decided_by, allowed_by }: Partial<Change>): string {
  const verb = status === "denied" ? "denied" : "approved";
  if (decided_by) return t(`change.${verb}_by`, { name: decided_by });
  return allowed_by?.length ? t("change.allowed_by", { name: allowed_by.join(", ") }) : "";
}

export const dueAt = ({ due }: Partial<Change>) =>
  due ? t("change.due", { when: moment(due) }) : "";

/** How it ended, and why. */
export const outcome = (change: Outcome & Partial<Change>, more = "") =>
  alert(
    TONES[change.status] ?? "info",
    html`<b>${named("outcome", change.status)}</b>
      ${change.cause ? html`<span class="line">${change.cause}</span>` : nothing}
      ${facts(change.status === "scheduled" && dueAt(change), decider(change), more)}
      ${technical(change.detail)}`,
  );

const howBadge = (how: How) =>
  how === "does" ? nothing : badge(HOW_TONES[how], t(`change.${how}`));

function inWords({ lines = [], title = "" }: Outcome) {
  if (lines.length === 1 && lines[0].how === "does" && lines[0].text === title) return nothing;
  const isAboutOne = lines.every((it) => it.about === lines[0].about && title.includes(it.about));
  const rows = lines.map(({ how, about, text }, index) => {
    const isFirst = !isAboutOne && about && about !== lines[index - 1]?.about;
    return html`<li>
      ${isFirst ? html`<h3>${about}</h3>` : nothing}
      <p class="sentence">${howBadge(how)} ${text}</p>
    </li>`;
  });
  return rows.length ? html`<div class="words">${folded(rows, FEW)}</div>` : nothing;
}

/** A long route shows its ends, and the rest one tap further. */
function through(route: string[]) {
  const names = route.map((name) => `“${name}”`);
  const words = (steps: string[]) => t("change.route", { route: steps.join(" → ") });
  if (names.length <= 3) return facts(words(names));
  return disclosure(words([names[0], "…", names.at(-1)!]), facts(names.join(" → ")));
}

function reached(heading: string, { reaches = [], title }: Outcome) {
  const rows = reaches.map(({ how, text, route = [], why }) => {
    const isKnown = route.every((name) => title?.includes(name));
    return html`<li class="row">
      ${icon("shield-alert-outline")}
      <div class="grow">
        ${howBadge(how)} <b>${text}</b> ${facts(why)} ${isKnown ? nothing : through(route)}
      </div>
    </li>`;
  });
  return rows.length
    ? html`<h3>${heading}</h3>
        <div class="reach">${folded(rows, FEW)}</div>`
    : nothing;
}

/** A line that wraps goes on under its own indentation. */
function diffLine(text: string) {
  const hanging = { "--indent": `${Math.min(text.slice(1).search(/\S|$/) + 3, 20)}ch` };
  return html`<div class=${LINES[text[0]] ?? ""} style=${styleMap(hanging)}>${text}</div>`;
}

/** Much context can come before the first changed line. */
function showFirstChange({ target }: Event): void {
  const box = (target as Element).querySelector("pre")!;
  const first = box.querySelector<HTMLElement>(".added, .removed");
  if (first) box.scrollTop = first.offsetTop - box.clientHeight / 2;
}

function exactly({ diff, arguments: values }: Partial<Change>) {
  if (diff) {
    return html`<details @toggle=${showFirstChange}>
      <summary>${t("change.diff")}</summary>
      ${code(diff.split("\n").map(diffLine))}
    </details>`;
  }
  return values
    ? disclosure(t("change.arguments"), code(JSON.stringify(values, null, 2)))
    : nothing;
}

/** What a dry run found, without repeating the title above it. */
export function forecast(found: Outcome, title = "") {
  const result = { ...found, title };
  const heading = t(result.status === "denied" ? "change.refused_for" : "change.would_wait_for");
  const cause = [result.cause ?? named("outcome", result.status), technical(result.detail)];
  const verdict =
    result.status === "unchanged" ? alert("info", t("change.unchanged")) : alert("error", cause);
  return html`${result.status === "dry_run" ? nothing : verdict} ${inWords(result)}
  ${reached(heading, result)} ${exactly(result)}`;
}

/** `remark` stands under what the change does. */
export function details(change: Change, remark: unknown = nothing) {
  const heading = t(
    change.status === "pending_approval" ? "change.waits_for" : "change.waited_for",
  );
  const reason = html`<h3>${t("change.reason", { name: change.by })}</h3>
    <blockquote>${change.reason}</blockquote>`;
  return html`${inWords(change)} ${remark} ${reached(heading, change)}
  ${change.reason ? reason : nothing} ${exactly(change)}`;
}
