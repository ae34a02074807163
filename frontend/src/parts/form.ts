/** Forms with a Save button. */

import { html, nothing } from "lit";
import { t } from "../i18n";
import type { Chips } from "./chips";
import { button } from "./controls";

/** Tell whether a form can be sent. A name that was typed but not yet added must not get lost. */
export async function isComplete(form: HTMLFormElement): Promise<boolean> {
  if (!form.reportValidity()) return false;
  for (const chips of form.querySelectorAll<Chips>("steward-chips")) {
    if (!(await chips.addTyped())) return false;
  }
  return true;
}

/** A field that lost the focus to a button could move it before the click is over. */
const keepFocus = (event: Event) =>
  (event.target as Element).closest("button") && event.preventDefault();

/** The buttons, with the notice of what they did. In a dialog they stay in sight. */
export const footer = (notice: unknown, buttons: unknown) =>
  html`<div class="footer">
    ${notice}
    <div class="actions" @mousedown=${keepFocus}>${buttons}</div>
  </div>`;

export const submitButton = (label: string, disabled: boolean) =>
  html`<button class="filled" ?disabled=${disabled}>${label}</button>`;

export function form(content: unknown, submit: () => unknown) {
  const check = async (event: Event) => {
    event.preventDefault();
    if (await isComplete(event.target as HTMLFormElement)) submit();
  };
  return html`<form @submit=${check}>${content}</form>`;
}

/** The question before something that cannot be taken back. */
export const confirmation = (
  question: string,
  label: string,
  yes: () => unknown,
  no: () => unknown,
  notice: unknown = nothing,
) =>
  html`<p>${question}</p>
    ${footer(notice, [button(t("cancel"), no), button(label, yes, "filled danger")])}`;
