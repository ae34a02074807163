/** Every change and every call, with diffs and undo. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { moment, named, number, t } from "../i18n";
import { Page } from "../page";
import { details, headline, status } from "../parts/change";
import { chart, type Hour } from "../parts/chart";
import {
  badge,
  button,
  card,
  type Choice,
  dialog,
  empty,
  field,
  icon,
  input,
  select,
} from "../parts/controls";
import { preview, type Write } from "../parts/preview";
import { command, loadServiceNames, navigate } from "../session";
import type { Change } from "../types";

interface Call {
  at: number;
  name: string;
  tool: string;
  arguments: string;
  outcome: string;
  ms: number;
}

type Data = [{ callers: Record<string, string>; hours: Hour[] }, (Change | Call)[]];

const PAGE = 50;
const STATUSES = {
  changes: [
    "applied",
    "needs_restart",
    "pending_approval",
    "failed",
    "denied",
    "expired",
    "void",
    "outcome_unknown",
  ],
  calls: ["ok", "failed"],
};

@customElement("steward-timeline")
export class Timeline extends Page<Data> {
  @state() private log: keyof typeof STATUSES = "changes";
  @state() private filter = { caller: "", status: "", text: "", offset: 0 };
  @state() private opened?: Change;
  @state() private undoing?: Write;
  protected follows = "everything" as const;

  protected async load() {
    await loadServiceNames();
    return Promise.all([
      command<Data[0]>("calls/activity"),
      // The one extra tells whether there is another page.
      command<Data[1]>(`${this.log}/list`, { ...this.filter, limit: PAGE + 1 }),
    ]);
  }

  private narrow(change: Partial<typeof this.filter>) {
    this.filter = { ...this.filter, offset: 0, ...change };
    return this.refresh();
  }

  private change(change: Change) {
    const { change_id } = change;
    const open = () =>
      change.status === "pending_approval"
        ? navigate(`approvals/${change_id}`)
        : this.act(async () => (this.opened = await command<Change>("changes/get", { change_id })));
    return html`<li>
      <button class="row" @click=${open}>
        ${icon(change.is_edit ? "file-edit-outline" : "gesture-tap-button")}
        <span class="grow">
          ${headline(change)}
          <small
            >${[moment(change.at), change.by, change.reason].filter(Boolean).join(" · ")}</small
          >
        </span>
        ${status(change)}
      </button>
    </li>`;
  }

  private call(call: Call) {
    return html`<li class="row">
      <span class="grow">
        ${call.tool} <code class="line">${call.arguments}</code>
        <small>${moment(call.at)} · ${call.name} · ${number(call.ms)} ms</small>
      </span>
      ${badge(call.outcome === "ok" ? "success" : "error", named("status", call.outcome))}
    </li>`;
  }

  private filters(callers: Record<string, string>) {
    const { filter } = this;
    const all: Choice = ["", t("all")];
    const logs = (["changes", "calls"] as const).map((it): Choice => [it, t(`timeline.${it}`)]);
    const statuses = STATUSES[this.log].map((it): Choice => [it, named("status", it)]);
    const show = (log: string) => {
      this.log = log as typeof this.log;
      return this.narrow({ status: "" });
    };
    return html`<div class="grid tight">
      ${field(t("timeline.show"), select(logs, this.log, show))}
      ${field(
        t("timeline.who"),
        select([all, ...Object.entries(callers)], filter.caller, (caller) =>
          this.narrow({ caller }),
        ),
      )}
      ${field(
        t("timeline.status"),
        select([all, ...statuses], filter.status, (status) => this.narrow({ status })),
      )}
      ${field(
        t("timeline.search"),
        input(filter.text, (text) => this.narrow({ text }), "search"),
      )}
    </div>`;
  }

  private details(change: Change) {
    const undo = () => {
      const write = { tool: "ha_undo", arguments: { change_id: change.change_id } };
      this.undoing = { ...write, title: t("timeline.undo_title"), confirm: t("timeline.undo") };
      this.opened = undefined;
    };
    return dialog(
      headline(change),
      html`${status(change)} ${details(change)}
      ${change.can_undo ? html`<div class="actions">${button(t("timeline.undo"), undo, "filled")}</div>` : nothing}`,
      () => (this.opened = undefined),
    );
  }

  protected view([activity, entries]: Data) {
    const { offset } = this.filter;
    const rows = entries
      .slice(0, PAGE)
      .map((it) => ("tool" in it ? this.call(it) : this.change(it)));
    const pager = html`<div class="actions">
      ${button(t("timeline.newer"), () => this.narrow({ offset: offset - PAGE }), "", !offset)}
      ${button(t("timeline.older"), () => this.narrow({ offset: offset + PAGE }), "", entries.length <= PAGE)}
    </div>`;
    return html`${card(t("chart.title"), chart(activity.hours))}
    ${card(
      t(`timeline.${this.log}`),
      html`${this.filters(activity.callers)}
      ${
        rows.length
          ? html`<ul>
              ${rows}
            </ul>`
          : empty(t("timeline.none"))
      }
      ${offset || entries.length > PAGE ? pager : nothing}`,
    )}
    ${this.opened ? this.details(this.opened) : nothing}
    ${this.undoing ? preview(this.undoing, () => (this.undoing = undefined)) : nothing}`;
  }
}
