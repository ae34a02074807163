// The calls of a simulation, in a lane for each thing that they command.

import type { Mark, Timeline } from "./data";
import { drawLanes } from "./lanes";
import type { Page } from "./page";

const CHANGES = { gained: "Only with the change", lost: "Only without it", muted: "Either way" };
const MOST_IN_LEGEND = 8;

export function drawTimeline(page: Page, { rows, calls, more, compared }: Timeline) {
  page.heading(
    `Simulation: ${calls ? page.formats.number(calls) : "no"} call${calls === 1 ? "" : "s"}`,
  );
  if (!rows.length) return;
  const colors = new Map<string, string>();
  const colorOf = ({ service, change }: Mark) => {
    const action = service.slice(service.indexOf(".") + 1).replaceAll("_", " ");
    const label = compared ? CHANGES[change ?? "muted"] : action;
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
  page.legend([...colors].slice(0, MOST_IN_LEGEND));
  if (more) page.note(`${more} more with fewer calls not drawn.`);
}
