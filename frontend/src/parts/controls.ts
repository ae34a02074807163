/** Native controls, dressed like Home Assistant's own. */

import { html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import { ref } from "lit/directives/ref.js";
import { t } from "../i18n";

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

export const card = (title: string, content: unknown, action: unknown = nothing) =>
  html`<section class="card">
    <div class="head">
      <h2>${title}</h2>
      ${action}
    </div>
    ${content}
  </section>`;

export const button = (label: string, click: () => unknown, look = "", disabled = false) =>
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

export const field = (label: string, control: unknown, about?: string) =>
  html`<div class="field">
    <label><span>${label}</span>${control}</label>${hint(about)}
  </div>`;

export const input = (value: string, set: (value: string) => unknown, type = "text") =>
  html`<input
    type=${type}
    step="any"
    .value=${value}
    @change=${(event: Event) => set(valueOf(event))}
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

/** A time in the browser's zone, as seconds. */
export function timeInput(at: number | null | undefined, set: (at: number | null) => unknown) {
  const local = at && new Date((at - new Date(at * 1000).getTimezoneOffset() * 60) * 1000);
  const read = (text: string) => set(text ? new Date(text).getTime() / 1000 : null);
  return input(local ? local.toISOString().slice(0, 16) : "", read, "datetime-local");
}

/** Text that scrolls, which a keyboard must be able to reach. */
export const code = (content: unknown) => html`<pre tabindex="0">${content}</pre>`;

export const submitting = (submit: () => unknown) => (event: Event) => {
  event.preventDefault();
  submit();
};

function open(element?: Element): void {
  // Lit hands over the element before it is in the document.
  queueMicrotask(() => element?.isConnected && (element as HTMLDialogElement).showModal());
}

/** Closing it natively hands the focus back to whatever opened it. */
const dismiss = (event: Event) => (event.target as Element).closest("dialog")!.close();

/** Open for as long as it is rendered. */
export const dialog = (title: string, content: unknown, close: () => unknown) =>
  html`<dialog ${ref(open)} aria-label=${title} @close=${close}>
    <div class="head">
      <h2>${title}</h2>
      ${iconButton("close", t("close"), dismiss)}
    </div>
    ${content}
  </dialog>`;
