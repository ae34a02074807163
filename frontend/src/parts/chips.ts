/** A list of ids, edited as chips, with suggestions while typing. */

import { html } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { t } from "../i18n";
import { Part } from "../page";
import { type Choice, hint, iconButton, toggled, valueOf } from "./controls";

const MOST_SHOWN = 50;
let lists = 0;

@customElement("steward-chips")
export class Chips extends Part {
  @property() label = "";
  @property({ attribute: false }) items: string[] = [];
  @property({ attribute: false }) choices: readonly Choice[] = [];
  @property({ attribute: false }) set: (items: string[]) => unknown = () => {};
  @state() private typed = "";
  private list = `choices-${lists++}`;

  private add(event: Event): void {
    const text = valueOf(event).trim();
    // A rule on "Kitchen" would match nothing, since areas and labels go by id.
    const known = this.choices.filter((it) =>
      it.some((name) => name.toLowerCase() === text.toLowerCase()),
    );
    if (text) this.set(toggled(this.items, known.length === 1 ? known[0][0] : text, true));
    (event.target as HTMLInputElement).value = this.typed = "";
  }

  private press(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    this.add(event);
  }

  protected render() {
    const offered = this.choices
      .filter(
        (it) => !this.items.includes(it[0]) && it.join(" ").toLowerCase().includes(this.typed),
      )
      .slice(0, MOST_SHOWN);
    const chips = this.items.map((item) => {
      const name = this.choices.find(([value]) => value === item)?.[1] ?? item;
      const remove = () => this.set(toggled(this.items, item, false));
      return html`<span class="chip" title=${item}>
        ${name}${iconButton("close", t("remove_item", { name }), remove)}
      </span>`;
    });
    return html`<label>
        <span>${this.label}</span>
        <input
          list=${this.list}
          placeholder=${t("type_to_add")}
          @input=${(event: Event) => (this.typed = valueOf(event).toLowerCase())}
          @change=${this.add}
          @keydown=${this.press}
        />
      </label>
      <datalist id=${this.list}>
        ${offered.map(([value, label]) => html`<option value=${value}>${label}</option>`)}
      </datalist>
      <div class="chips">${chips}</div>`;
  }
}

export const chips = (
  label: string,
  items: string[],
  choices: readonly Choice[],
  set: (items: string[]) => unknown,
  about?: string,
) =>
  html`<div class="field">
    <steward-chips .label=${label} .items=${items} .choices=${choices} .set=${set}></steward-chips>
    ${hint(about)}
  </div>`;
