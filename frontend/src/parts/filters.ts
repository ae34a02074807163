/** The timeline's filters, which live in the address so that a reload or a link keeps them. */

import { html, nothing } from "lit";
import { fromWallClock, named, t, toWallClock } from "../i18n";
import { type Choice, dateInput, field, input, select } from "./controls";

const KEYS = ["show", "q", "who", "status", "when", "from", "to", "page", "change"] as const;
export type Filters = Record<(typeof KEYS)[number], string>;

const SHOWN = ["changes", "edits", "calls"] as const;
const CALL_STATUSES = ["ok", "failed"];
const CHANGE_STATUSES = [
  "applied",
  "undone",
  "needs_restart",
  "pending_approval",
  "scheduled",
  "cancelled",
  "unchanged",
  "failed",
  "denied",
  "expired",
  "void",
  "outcome_unknown",
];
/** The first and the last day of each, counted from today. */
const PERIODS = { today: [0, 0], yesterday: [-1, -1], week: [-6, 0], month: [-29, 0] } as const;
const DAY_MS = 86_400_000;
export const PAGE = 50;

const statusesOf = (show: string) => (show === "calls" ? CALL_STATUSES : CHANGE_STATUSES);

/** Read the address. A value that no filter could have is left out. */
export function readFilters(): Filters {
  const query = new URLSearchParams(location.search);
  const filters = Object.fromEntries(KEYS.map((key) => [key, query.get(key) ?? ""])) as Filters;
  const keep = (key: keyof Filters, isValid: (value: string) => boolean) => {
    if (!isValid(filters[key])) filters[key] = "";
  };
  const isDate = (it: string) =>
    /^[2-9]\d{3}-\d\d-\d\d$/.test(it) && it < "9999" && !!Date.parse(it);
  keep("show", (it) => it === "edits" || it === "calls");
  keep("status", (it) => statusesOf(filters.show).includes(it));
  keep("when", (it) => it === "dates" || Object.hasOwn(PERIODS, it));
  keep("from", isDate);
  keep("to", isDate);
  keep("page", (it) => /^[1-9]\d{0,5}$/.test(it));
  return filters;
}

export function writeFilters(filters: Filters): void {
  const query = String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)));
  history.replaceState(history.state, "", location.pathname + (query && `?${query}`));
}

const addDays = (date: string, days: number) =>
  new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);

/** The fields of the command that lists what the filters let through. */
export function asQuery({ show, q, who, status, when, from, to, page }: Filters) {
  const today = toWallClock(Date.now() / 1000).slice(0, 10);
  const period = PERIODS[when as keyof typeof PERIODS]?.map((days) => addDays(today, days));
  const [first, last] = period ?? (when ? [from, to] : []);
  return {
    caller: who,
    status,
    text: q,
    ...(show === "edits" && { edits_only: true }),
    ...(first && { since: fromWallClock(`${first}T00:00`) }),
    ...(last && { until: fromWallClock(`${addDays(last, 1)}T00:00`) }),
    offset: (Number(page || 1) - 1) * PAGE,
    // The one extra tells whether there is another page.
    limit: PAGE + 1,
  };
}

export function filterFields(
  filters: Filters,
  callers: Record<string, string>,
  narrow: (change: Partial<Filters>) => unknown,
) {
  const all: Choice = ["", t("all")];
  const choose = (key: "who" | "status" | "when", choices: Choice[]) =>
    field(
      t(`timeline.${key}`),
      select(choices, filters[key], (it) => narrow({ [key]: it })),
    );
  const date = (key: "from" | "to") =>
    field(
      t(`timeline.${key}`),
      dateInput("date", filters[key], (it) => narrow({ [key]: it })),
    );
  const shown = SHOWN.map((it): Choice => [it === "changes" ? "" : it, t(`timeline.${it}`)]);
  const periods = [...Object.keys(PERIODS), "dates"].map((it): Choice => [it, named("when", it)]);
  return html`${field(
      t("timeline.search"),
      input(filters.q, (q) => narrow({ q }), "search"),
    )}
    <div class="grid tight">
      ${field(
        t("timeline.show"),
        select(shown, filters.show, (show) => narrow({ show })),
      )}
      ${choose("when", [["", t("when.any")], ...periods])}
      ${choose("who", [all, ...Object.entries(callers)])}
      ${choose("status", [all, ...statusesOf(filters.show).map((it): Choice => [it, named("status", it)])])}
      ${filters.when === "dates" ? [date("from"), date("to")] : nothing}
    </div>`;
}
