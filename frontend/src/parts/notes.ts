/** What the assistants remember. An edit is a change like any other, so it can be undone. */

import { html } from "lit";
import { customElement, state } from "lit/decorators.js";
import { live } from "lit/directives/live.js";
import { repeat } from "lit/directives/repeat.js";
import { t } from "../i18n";
import { Page } from "../page";
import { callTool, command, Failure, navigate } from "../session";
import type { Outcome } from "../types";
import { hint, iconButton, list, valueOf } from "./controls";
import { form } from "./form";
import { savedText } from "./saved-text";

interface Note {
  id: string;
  text: string;
}

@customElement("steward-notes")
export class Notes extends Page<Note[]> {
  @state() private typed = "";

  protected load() {
    return command<Note[]>("notes/list");
  }

  /** A note without text is removed. */
  private async write(id: string | undefined, text: string): Promise<void> {
    const step = text.trim() ? { op: "set", config: { text } } : { op: "delete" };
    const changes = [{ kind: "note", id, ...step }];
    const { status, cause, detail, change_id } = await callTool<Outcome>("ha_apply", { changes });
    if (status === "pending_approval") return navigate(`approvals/${change_id}`);
    if (status !== "applied" && status !== "unchanged")
      throw new Failure(cause ?? "", status, detail);
    await this.refresh();
  }

  private add = () =>
    this.act(t("not_saved"), async () => {
      const text = this.typed.trim();
      // It is there already if only the answer to an earlier try was lost.
      if (!(await this.load()).some((it) => it.text === text)) await this.write(undefined, text);
      this.typed = "";
    });

  private note({ id, text }: Note) {
    const store = async (edited: string, seen: string) => {
      if (text !== seen && text !== edited) throw new Failure(t("notes.conflict"), "conflict");
      await this.write(id, edited);
    };
    const remove = () => this.act(t("not_done"), () => this.write(id, ""), id);
    return html`<li class="note">
      <div class="row">
        <div class="grow">
          ${savedText({ label: t("notes.note"), value: text, rows: 2, store })}
        </div>
        ${iconButton("delete", t("remove_item", { name: text }), remove)}
      </div>
      ${this.notice(id)}
    </li>`;
  }

  protected view(notes: Note[]) {
    const adding = html`<div class="row">
      <input
        class="grow"
        required
        pattern=".*\\S.*"
        maxlength="500"
        aria-label=${t("notes.new")}
        placeholder=${t("notes.new")}
        .value=${live(this.typed)}
        @input=${(event: Event) => (this.typed = valueOf(event))}
      />
      <button ?disabled=${this.busy}>${t("add")}</button>
    </div>`;
    return html`${hint(t("notes.about"))}
    ${list(
      repeat(
        notes,
        (it) => it.id,
        (it) => this.note(it),
      ),
    )}
    ${form(adding, this.add)} ${this.notice()}`;
  }
}
