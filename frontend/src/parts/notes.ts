/** What the assistants remember. An edit is a change like any other, so it can be undone. */

import { html } from "lit";
import { customElement } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../i18n";
import { Page } from "../page";
import { callTool, command, messageOf, navigate } from "../session";
import type { Outcome } from "../types";
import { hint, iconButton, submitting, valueOf } from "./controls";

interface Note {
  id: string;
  text: string;
}

@customElement("steward-notes")
export class Notes extends Page<Note[]> {
  private typed = "";

  protected load() {
    return command<Note[]>("notes/list");
  }

  private async write(step: object): Promise<boolean> {
    const outcome = await callTool<Outcome>("ha_apply", {
      changes: [{ kind: "note", ...step }],
    }).catch((error): Outcome => ({ error: messageOf(error) }));
    if (outcome.error) this.toast(outcome.error);
    if (outcome.status === "pending_approval") navigate(`approvals/${outcome.change_id}`);
    return !outcome.error;
  }

  private add = () =>
    this.act(async () => {
      if (await this.write({ op: "set", config: { text: this.typed } })) this.typed = "";
    });

  private note({ id, text }: Note) {
    const edit = (event: Event) => this.write({ op: "set", id, config: { text: valueOf(event) } });
    return html`<li class="row">
      <textarea
        class="grow"
        rows="2"
        maxlength="500"
        aria-label=${t("notes.note")}
        .value=${text}
        @change=${edit}
      ></textarea>
      ${iconButton("delete", t("remove_item", { name: text }), () => this.write({ op: "delete", id }))}
    </li>`;
  }

  protected view(notes: Note[]) {
    return html`${hint(t("notes.about"))}
      <ul>
        ${repeat(
          notes,
          (it) => it.id,
          (it) => this.note(it),
        )}
      </ul>
      <form class="row" @submit=${submitting(this.add)}>
        <input
          class="grow"
          required
          maxlength="500"
          aria-label=${t("notes.new")}
          placeholder=${t("notes.new")}
          .value=${live(this.typed)}
          @input=${(event: Event) => (this.typed = valueOf(event))}
        />
        <button ?disabled=${this.busy}>${t("add")}</button>
      </form>`;
  }
}
