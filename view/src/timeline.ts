// The calls of a simulation, in a lane for each thing that they command.

import type { Mark, Timeline } from "./data";
import { drawLanes } from "./lanes";
import { element, type Page } from "./page";

const CHANGES = { gained: "Only with the change", lost: "Only without it", muted: "Either way" };
const VERBS = { gained: "adds", lost: "removes" };
const MOST_IN_LEGEND = 8;
const MOST_DIFFERENCES = 8;

const actionOf = (service: string) => service.slice(service.indexOf(".") + 1).replaceAll("_", " ");

export function drawTimeline(page: Page, { rows, calls, more, compared }: Timeline) {
  page.heading(
    `Simulation: ${calls ? page.formats.number(calls) : "no"} call${calls === 1 ? "" : "s"}`,
  );
  if (!rows.length) return;
  const colors = new Map<string, string>();
  const colorOf = ({ service, change }: Mark) => {
    const label = compared ? CHANGES[change ?? "muted"] : actionOf(service);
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
        mark.times > 1 ? `${mark.service}, ${mark.times} times` : mark.service,
        page.formats.moment(mark.at),
        `by ${mark.by}`,
      ],
    })),
  );
  drawLanes(
    page,
    rows.map((it) => it.name),
    pieces,
    4,
  );
  const labels = compared ? Object.values(CHANGES) : [...colors.keys()].slice(0, MOST_IN_LEGEND);
  page.legend(labels.filter((it) => colors.has(it)).map((it) => [it, colors.get(it)!]));
  if (more) page.note(`${more} more with fewer calls not drawn.`);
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
      const count = `${page.formats.number(times)} call${times === 1 ? "" : "s"}`;
      const words = `${name}: the change ${VERBS[change!]} ${count} to ${actionOf(service)}.`;
      return element("p", "", page.swatch(page.color(change!)), words);
    });
  });
  page.add(...lines.slice(0, MOST_DIFFERENCES));
  if (lines.length > MOST_DIFFERENCES) page.note(`${lines.length - MOST_DIFFERENCES} more differ.`);
}
