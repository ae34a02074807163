// The calls of a simulation, in a lane for each thing that they command.

import type { Mark, Timeline } from "./data";
import { drawLanes } from "./lanes";
import { element, type Page } from "./page";
import { t } from "./words";

const CHANGES = ["gained", "lost", "both"] as const;
const MOST_IN_LEGEND = 8;
const MOST_DIFFERENCES = 8;

const actionOf = (service: string) => service.slice(service.indexOf(".") + 1).replaceAll("_", " ");

export function drawTimeline(page: Page, { rows, calls, more, compared }: Timeline) {
  const amount = calls > 1 ? "calls" : calls ? "one_call" : "no_calls";
  page.heading(t(`simulation.${amount}`, { count: page.formats.number(calls) }));
  if (!rows.length) return;
  const colors = new Map<string, string>();
  const colorOf = ({ service, change }: Mark) => {
    const label = compared ? t(`simulation.${change ?? "both"}`) : actionOf(service);
    if (!colors.has(label))
      colors.set(label, page.color(compared ? (change ?? "muted") : colors.size));
    return colors.get(label)!;
  };
  const pieces = rows.flatMap(({ name, marks }, lane) =>
    marks.map((mark) => ({
      lane,
      start: mark.at,
      end: mark.at,
      color: colorOf(mark),
      title: name,
      details: [
        mark.times > 1
          ? t("simulation.times", { service: mark.service, count: mark.times })
          : mark.service,
        page.formats.moment(mark.at),
        t("simulation.by", { name: mark.by }),
      ],
    })),
  );
  drawLanes(
    page,
    rows.map((it) => it.name),
    pieces,
    4,
  );
  const labels = compared
    ? CHANGES.map((it) => t(`simulation.${it}`))
    : [...colors.keys()].slice(0, MOST_IN_LEGEND);
  page.legend(labels.filter((it) => colors.has(it)).map((it) => [it, colors.get(it)!]));
  if (more) page.note(t("simulation.more", { count: more }));
  drawDifferences(page, rows);
}

/** Say which calls a change gains and loses, since their colours do not show what they do. */
function drawDifferences(page: Page, rows: Timeline["rows"]) {
  const lines = rows.flatMap(({ name, marks }) => {
    const alike = new Map<string, Mark>();
    for (const mark of marks.filter((it) => it.change)) {
      const key = `${mark.change} ${mark.service}`;
      alike.set(key, { ...mark, times: mark.times + (alike.get(key)?.times ?? 0) });
    }
    return [...alike.values()].map(({ service, change, times }) => {
      const count = page.formats.number(times);
      const words = t(`simulation.${change!}_${times === 1 ? "call" : "calls"}`, {
        name,
        count,
        action: actionOf(service),
      });
      return element("p", "", page.swatch(page.color(change!)), words);
    });
  });
  page.add(...lines.slice(0, MOST_DIFFERENCES));
  if (lines.length > MOST_DIFFERENCES)
    page.note(t("simulation.more_differ", { count: lines.length - MOST_DIFFERENCES }));
}
