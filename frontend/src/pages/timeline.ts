/** Every change and every call, by day, and the calls that are scheduled. */

import { html, nothing } from "lit";
import { customElement, state } from "lit/decorators.js";
import { keyed } from "lit/directives/keyed.js";
import { day, named, number, t, timeOfDay } from "../i18n";
import { Page } from "../page";
import { decider, dueAt, status } from "../parts/change";
import "../parts/change-details";
import { chart, type Hour } from "../parts/chart";
import {
  badge,
  button,
  card,
  code,
  dialog,
  empty,
  facts,
  folded,
  icon,
  list,
} from "../parts/controls";
import {
  asQuery,
  filterFields,
  type Filters,
  PAGE,
  readFilters,
  writeFilters,
} from "../parts/filters";
import { preview, type Write } from "../parts/preview";
import { command, navigate } from "../session";
import type { Change } from "../types";

interface Call {
  at: number;
  name: string;
  tool: string;
  title: string;
  arguments: string;
  outcome: string;
  ms: number;
}

interface Data {
  activity: { callers: Record<string, string>; hours: Hour[] };
  entries: (Change | Call)[];
  scheduled: Change[];
}

const NO_FILTERS = { q: "", who: "", status: "", when: "", from: "", to: "" };
const TYPING_MS = 250;

@customElement("steward-timeline")
export class Timeline extends Page<Data> {
  @state() private filters = readFilters();
  @state() private undoing?: Write;
  private typing?: number;

  connectedCallback(): void {
    super.connectedCallback();
    for (const type of ["location-changed", "popstate"]) addEventListener(type, this.follow);
  }

  disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const type of ["location-changed", "popstate"]) removeEventListener(type, this.follow);
    clearTimeout(this.typing);
  }

  private follow = (): void => {
    if (!location.pathname.endsWith("/timeline")) return;
    this.filters = readFilters();
    void this.refresh();
  };

  protected async load() {
    const log = this.filters.show === "calls" ? "calls" : "changes";
    // Changes are announced, so a search through thousands of them need not be repeated.
    this.follows = log === "calls" ? "everything" : "news";
    const [activity, entries, scheduled] = await Promise.all([
      command<Data["activity"]>("calls/activity"),
      command<Data["entries"]>(`${log}/list`, asQuery(this.filters)),
      command<Change[]>("changes/scheduled"),
    ]);
    return { activity, entries, scheduled };
  }

  private set(change: Partial<Filters>): void {
    writeFilters({ ...this.filters, ...change });
    this.filters = readFilters();
  }

  private narrow = (change: Partial<Filters>): void => {
    this.set({ page: "", ...change });
    clearTimeout(this.typing);
    this.typing = window.setTimeout(() => this.refresh(), change.q ? TYPING_MS : 0);
  };

  private change(change: Change, when: string) {
    const { change_id } = change;
    const open = () =>
      change.status === "pending_approval"
        ? navigate(`approvals/${change_id}`)
        : this.set({ change: change_id });
    return html`<li>
      <button class="row" @click=${open}>
        ${icon(change.due ? "clock-outline" : change.is_edit ? "file-edit-outline" : "gesture-tap-button")}
        <span class="grow">
          ${change.title} ${facts(when, change.by, decider(change))}
          ${facts(change.cause ?? (change.reason && `“${change.reason}”`))}
        </span>
        ${status(change)}
      </button>
    </li>`;
  }

  private call(call: Call) {
    return html`<li>
      <details>
        <summary class="row">
          <span class="grow">
            ${call.title} <code class="line">${call.arguments}</code>
            ${facts(timeOfDay(call.at), call.name, `${number(call.ms)} ms`)}
          </span>
          ${badge(call.outcome === "ok" ? "success" : "error", named("call", call.outcome))}
        </summary>
        ${code(`${call.tool} ${call.arguments}`)}
      </details>
    </li>`;
  }

  private days(entries: Data["entries"]) {
    const days = new Map<string, unknown[]>();
    for (const it of entries) {
      // Keyed, so that an opened row does not stay open for the call that takes its place.
      const row = "ms" in it ? keyed(it.at, this.call(it)) : this.change(it, timeOfDay(it.at));
      days.set(day(it.at), [...(days.get(day(it.at)) ?? []), row]);
    }
    return [...days].map(
      ([name, rows]) =>
        html`<h3 class="day">${name}</h3>
          ${list(rows)}`,
    );
  }

  private pager(hasMore: boolean) {
    const page = Number(this.filters.page || 1);
    const turn = (to: number) => {
      this.narrow({ page: to > 1 ? String(to) : "" });
      this.parentElement!.scrollIntoView();
    };
    return page > 1 || hasMore
      ? html`<div class="actions">
          ${button(t("timeline.newer"), () => turn(page - 1), "", page === 1)}
          ${button(t("timeline.older"), () => turn(page + 1), "", !hasMore)}
        </div>`
      : nothing;
  }

  /** With `andLater`, also the later edits of every assistant, or of the one that is filtered on. */
  private undo = ({ change_id }: Change, andLater: boolean): void => {
    const caller = this.filters.who || undefined;
    const name = caller && this.data!.activity.callers[caller];
    const whose = name ? t("timeline.undo_since_by", { name }) : t("timeline.undo_since_all");
    this.undoing = {
      tool: "ha_undo",
      arguments: andLater ? { since: change_id, caller } : { change_id },
      title: andLater ? whose : t("timeline.undo_title"),
      confirm: t("timeline.undo"),
    };
    this.set({ change: "" });
  };

  private details(changeId: string) {
    const open = (change: string) => this.set({ change });
    const content = html`<steward-change
      .subject=${changeId}
      .open=${open}
      .undo=${this.undo}
    ></steward-change>`;
    return dialog(t("timeline.change"), keyed(changeId, content), () => open(""));
  }

  protected view({ activity, entries, scheduled }: Data) {
    const { filters } = this;
    const isNarrowed = filters.q || filters.who || filters.status || filters.when;
    const upcoming = scheduled.map((it) => this.change(it, dueAt(it)));
    return html`${upcoming.length ? card(t("scheduled.title"), folded(upcoming, 3)) : nothing}
    ${card(
      t("tab.timeline"),
      html`${filterFields(filters, activity.callers, this.narrow)}
      ${entries.length ? this.days(entries.slice(0, PAGE)) : empty(t(isNarrowed ? "timeline.no_match" : "timeline.none"))}
      ${this.pager(entries.length > PAGE)}`,
      button(t("timeline.clear"), () => this.narrow(NO_FILTERS), isNarrowed ? "" : "unseen"),
    )}
    ${card(t("chart.title"), chart(activity.hours))}
    ${filters.change ? this.details(filters.change) : nothing}
    ${this.undoing ? preview(this.undoing, () => (this.undoing = undefined)) : nothing}`;
  }
}
