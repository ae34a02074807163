/** Native controls, dressed like Home Assistant's own. */

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { fromWallClock, t, toWallClock } from "../i18n";

export type Tone = "success" | "info" | "warning" | "error" | "plain";
export type Choice = readonly [value: string, label: string];

const ICONS = {
  success: "check-circle-outline",
  info: "information-outline",
  warning: "alert-outline",
  error: "alert-circle-outline",
};

export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;

export const toggled = (items: string[], item: string, on: boolean): string[] => [
  ...items.filter((it) => it !== item),
  ...(on ? [item] : []),
];

/** Only ever decoration, so nothing is lost if Home Assistant drops the element. */
export const icon = (name: string) =>
  html`<ha-icon icon="mdi:${name}" aria-hidden="true"></ha-icon>`;

export const badge = (tone: Tone, text: string) => html`<span class="badge ${tone}">${text}</span>`;

export const alert = (tone: keyof typeof ICONS, content: unknown) =>
  html`<div class="alert ${tone}" role=${tone === "error" ? "alert" : "status"}>
    ${icon(ICONS[tone])}
    <div class="grow">${content}</div>
  </div>`;

export const hint = (text?: string) => (text ? html`<p class="hint">${text}</p>` : nothing);

export const empty = (text: string) => html`<p class="empty">${text}</p>`;

export const list = (rows: unknown) =>
  html`<ul>
    ${rows}
  </ul>`;

export const link = (label: string, href: string) =>
  html`<a class="link" href=${href}>${label}</a>`;

export const disclosure = (summary: string, content: unknown) =>
  html`<details>
    <summary>${summary}</summary>
    ${content}
  </details>`;

/** A program's own words on a failure, for whoever wants them. */
export const technical = (detail?: string) =>
  detail ? disclosure(t("technical"), code(detail)) : nothing;

/** Facts on one line, without those that are missing. */
export const facts = (...parts: unknown[]) => {
  const text = parts.filter(Boolean).join(" · ");
  return text ? html`<small>${text}</small>` : nothing;
};

export const card = (title: string, content: unknown, action: unknown = nothing) =>
  html`<section class="card">
    <div class="head">
      <h2>${title}</h2>
      ${action}
    </div>
    ${content}
  </section>`;

export const button = (
  label: string,
  click: (event: Event) => unknown,
  look = "",
  disabled = false,
) =>
  html`<button type="button" class=${look} ?disabled=${disabled} @click=${click}>${label}</button>`;

export const iconButton = (
  name: string,
  label: string,
  click: (event: Event) => unknown,
  disabled = false,
) =>
  html`<button
    type="button"
    class="icon"
    title=${label}
    aria-label=${label}
    ?disabled=${disabled}
    @click=${click}
  >
    ${icon(name)}
  </button>`;

export const switchBox = (
  label: string,
  on: boolean,
  set: (on: boolean) => unknown,
  fixed = false,
) =>
  html`<input
    type="checkbox"
    role="switch"
    aria-label=${label}
    .checked=${live(on)}
    ?disabled=${fixed}
    @change=${(event: Event) => set((event.target as HTMLInputElement).checked)}
  />`;

export const toggle = (label: string, about: string, on: boolean, set: (on: boolean) => unknown) =>
  html`<label class="row">
    <span class="grow">${label}${about ? html`<small>${about}</small>` : nothing}</span>
    ${switchBox(label, on, set)}
  </label>`;

/** The first few of a list's rows, with the rest one tap further. */
export function folded(rows: unknown[], few: number) {
  const rest = rows.length > few + 1 ? rows.slice(few) : [];
  return html`<ul>
      ${rows.slice(0, rows.length - rest.length)}
    </ul>
    ${rest.length ? disclosure(t("more_count", { count: rest.length }), list(rest)) : nothing}`;
}

export const field = (label: string, control: unknown, about?: string) =>
  html`<div class="field">
    <label><span>${label}</span>${control}</label>${hint(about)}
  </div>`;

export const input = (value: string, set: (value: string) => unknown, type = "text") =>
  html`<input
    type=${type}
    step="any"
    .value=${value}
    @input=${(event: Event) => set(valueOf(event))}
  />`;

export const nameInput = (value: string, set: (value: string) => unknown) =>
  html`<input
    required
    maxlength="64"
    pattern=".*\\S.*"
    .value=${value}
    @input=${(event: Event) => set(valueOf(event))}
  />`;

export const select = (
  choices: readonly Choice[],
  chosen: string,
  set: (value: string) => unknown,
) =>
  html`<select @change=${(event: Event) => set(valueOf(event))}>
    ${choices.map(
      ([value, label]) =>
        html`<option value=${value} .selected=${live(value === chosen)}>${label}</option>`,
    )}
  </select>`;

/**
 * A date, or a date and time. While it is half typed the browser gives it no value, and refuses to
 * submit its form. So that is not reported, and the value is an attribute, which typing overrides.
 */
export function dateInput(
  type: "date" | "datetime-local",
  value: string,
  set: (value: string) => unknown,
) {
  const time = type === "date" ? "" : "T00:00";
  const read = ({ target }: Event) => {
    const { validity, value } = target as HTMLInputElement;
    if (validity.valid) set(value);
  };
  // Clearing the last part of a half-typed date fires no input event.
  return html`<input
    type=${type}
    min="2000-01-01${time}"
    max="9999-01-01${time}"
    value=${value}
    @input=${read}
    @keyup=${read}
  />`;
}

/** A time in seconds, or none. */
export function timeInput(at: number | null | undefined, set: (at: number | null) => unknown) {
  const shown = at ? toWallClock(at) : "";
  return dateInput(
    "datetime-local",
    shown,
    (text) => text === shown || set(text ? fromWallClock(text) : null),
  );
}

/** Text that scrolls, which a keyboard must be able to reach. */
export const code = (content: unknown) => html`<pre tabindex="0">${content}</pre>`;

function open(element?: Element): void {
  // Lit hands over the element before it is in the document.
  queueMicrotask(() => element?.isConnected && (element as HTMLDialogElement).showModal());
}

/** Closing it natively hands the focus back to whatever opened it. */
export const dismiss = (event: Event) => (event.target as Element).closest("dialog")!.close();

/** Open for as long as it is rendered. */
export const dialog = (title: string, content: unknown, close: () => unknown) =>
  html`<dialog ${ref(open)} aria-label=${title} @close=${close}>
    <div class="head">
      <h2>${title}</h2>
      ${iconButton("close", t("close"), dismiss)}
    </div>
    ${content}
  </dialog>`;
