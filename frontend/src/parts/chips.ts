/** A list of ids, edited as chips. Only a name that means exactly one thing becomes a chip. */

import { html, nothing } from "lit";
import { customElement, property, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../i18n";
import {
  isUnmatched,
  lookUp,
  type Named,
  remember,
  resolve,
  type Resolved,
  type Sort,
} from "../names";
import { Part } from "../page";
import { Failure, newId } from "../session";
import { facts, hint, iconButton, toggled, valueOf } from "./controls";

const covers = (count?: number) => (count === undefined ? "" : t("chips.count", { count }));

@customElement("steward-chips")
export class Chips extends Part {
  @property() label = "";
  /** Without one, any text is taken, and the server judges it on saving. */
  @property() sort?: Sort;
  @property({ attribute: false }) items: string[] = [];
  @property({ attribute: false }) set: (items: string[]) => unknown = () => {};
  @state() private typed = "";
  @state() private offered: Named[] = [];
  @state() private active = -1;
  @state() private focused = false;
  private listId = `offered-${newId()}`;

  private async search(text: string): Promise<Resolved> {
    if (this.sort) return resolve(this.sort, text);
    return { match: text, candidates: text ? [{ id: text, name: text }] : [], total: 1 };
  }

  private async suggest(typed: string): Promise<void> {
    [this.typed, this.active] = [typed, -1];
    // A failure is reported when the owner tries to add the name.
    const found = await this.search(typed.trim()).catch(() => undefined);
    if (typed !== this.typed) return;
    this.offered = found?.candidates.filter((it) => !this.items.includes(it.id)) ?? [];
  }

  private add(it: Named): void {
    if (this.sort) remember(this.sort, it);
    [this.typed, this.offered, this.active] = ["", [], -1];
    this.forget();
    if (!this.items.includes(it.id)) this.set([...this.items, it.id]);
  }

  /** Add what stands in the field, and tell whether nothing is left there. */
  async addTyped(): Promise<boolean> {
    const name = this.typed.trim();
    if (!name) return true;
    const failure = await this.attempt(t("chips.not_added_item", { name }), async () => {
      const { match, candidates } = await this.search(name);
      if (!match) throw new Failure(t(candidates.length ? "chips.unclear" : "chips.unknown"));
      this.add(candidates.find((it) => it.id === match) ?? { id: match, name });
    });
    if (failure) {
      this.closest("details")?.setAttribute("open", "");
      this.querySelector("input")!.focus();
    }
    return !failure;
  }

  private press(event: KeyboardEvent): void {
    const { offered, active } = this;
    if (event.key === "Enter") {
      if (offered[active]) this.add(offered[active]);
      else void this.addTyped();
    } else if (event.key === "ArrowDown") {
      if (offered.length) this.active = Math.min(active + 1, offered.length - 1);
      else void this.suggest(this.typed);
    } else if (event.key === "ArrowUp") this.active = Math.max(active - 1, -1);
    else if (event.key === "Escape" && offered.length) this.offered = [];
    else return;
    event.preventDefault();
  }

  protected updated(): void {
    this.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" });
  }

  private option(it: Named, index: number) {
    return html`<li
      role="option"
      id="${this.listId}-${index}"
      aria-selected=${index === this.active}
      @click=${() => this.add(it)}
    >
      ${it.name}${facts(it.detail, covers(it.count), this.sort === "entities" && it.id !== it.name && it.id)}
    </li>`;
  }

  private chip(id: string) {
    const { name, count } = lookUp(this.sort ?? "", id);
    const isStale = isUnmatched(this.sort ?? "", id);
    const note = isStale ? t("chips.unmatched") : covers(count);
    const remove = () => this.set(toggled(this.items, id, false));
    return html`<span class="chip ${isStale ? "error" : ""}" title=${id}>
      <span>${name} ${note ? html`<small>${note}</small>` : nothing}</span>
      ${iconButton("close", t("remove_item", { name }), remove)}
    </span>`;
  }

  protected render() {
    const isOpen = this.focused && this.offered.length > 0;
    const isLeft = !this.focused && this.typed.trim() !== "";
    const type = (event: Event) => (this.forget(), this.suggest(valueOf(event)));
    // The list floats and the mark shares the label's line, so leaving the field moves nothing.
    return html`<div class="combo">
        <label>
          <span>${this.label}</span>
          <input
            role="combobox"
            autocomplete="off"
            autocapitalize="none"
            enterkeyhint="enter"
            maxlength="200"
            aria-expanded=${isOpen}
            aria-controls=${this.listId}
            aria-activedescendant=${isOpen && this.active >= 0 ? `${this.listId}-${this.active}` : nothing}
            aria-invalid=${isLeft}
            placeholder=${t("type_to_add")}
            .value=${live(this.typed)}
            @input=${type}
            @click=${() => this.suggest(this.typed)}
            @keydown=${this.press}
            @focus=${() => (this.focused = true)}
            @blur=${() => (this.focused = false)}
          />
        </label>
        <span class="state error">${isLeft ? t("chips.not_added") : ""}</span>
        ${this.notice()}
        <ul
          role="listbox"
          tabindex="-1"
          id=${this.listId}
          aria-label=${t("policy.suggested")}
          ?hidden=${!isOpen}
          @mousedown=${(event: Event) => event.preventDefault()}
        >
          ${this.offered.map((it, index) => this.option(it, index))}
        </ul>
      </div>
      <div class="chips">
        ${repeat(
          this.items,
          (id) => id,
          (id) => this.chip(id),
        )}
      </div>`;
  }
}

export const chips = (
  label: string,
  sort: Sort | undefined,
  items: string[],
  set: (items: string[]) => unknown,
  about?: string,
) =>
  html`<div class="field">
    <steward-chips .label=${label} .sort=${sort} .items=${items} .set=${set}></steward-chips>
    ${hint(about)}
  </div>`;
