// A line chart for each unit, bars for meters, and a lane for each entity with plain states.

import { color } from "chart.js/helpers";
import { drawBars } from "./bars";
import { amount, type History, type Series } from "./data";
import { drawLanes, type Piece } from "./lanes";
import type { Page } from "./page";
import { t } from "./words";

const AT_REST = new Set(["off", "closed", "locked", "idle", "not_home", "disarmed", "docked"]);
const MISSING = new Set(["unavailable", "unknown"]);
const MOST_IN_LEGEND = 10;

export function drawHistory(page: Page, { series, more, end }: History) {
  page.heading(series.length === 1 ? series[0].name : t("history"));
  page.isAligned = series.some((it) => it.states) && series.some((it) => it.slots || it.bars);
  const lines = series.filter((it) => it.slots);
  for (const unit of new Set(lines.map((it) => it.unit))) {
    drawLines(
      page,
      lines.filter((it) => it.unit === unit),
      (it) => page.color(series.indexOf(it)),
    );
  }
  for (const [index, { name, unit, bars }] of series.entries()) {
    if (!bars) continue;
    const stack = { name, color: page.color(index), values: bars.map((it) => it.value) };
    drawBars(
      page,
      bars.map((it) => [it.at, it.end]),
      [stack],
      unit,
    );
    const sum = bars.reduce((total, it) => total + (amount(it.value) ?? 0), 0);
    page.legend([[name, stack.color, page.formats.number(sum, unit)]]);
  }
  const lanes = series.filter((it) => it.states);
  if (lanes.length) drawStates(page, lanes, end);
  for (const it of series.filter((it) => !(it.slots || it.bars || it.states))) {
    page.note(t(it.too_many ? "history.too_many" : "history.nothing", { name: it.name }));
  }
  if (more) page.note(t("history.more", { count: more }));
}

function drawLines(page: Page, series: Series[], colorOf: (series: Series) => string) {
  const { formats } = page;
  const { start, end } = formats.period;
  const { unit } = series[0];
  const column = ({ slots }: Series, index: number) => slots!.map((it) => amount(it?.[index]));
  const points = (it: Series, index: number) =>
    column(it, index).map((y, slot, all) => ({
      x: start + ((slot + 0.5) * (end - start)) / all.length,
      y,
    }));
  // Each mean is followed by its lowest and highest values, with a band between those.
  const datasets = series.flatMap((it) => {
    const own = colorOf(it);
    const band = {
      borderWidth: 1,
      borderColor: color(own).alpha(0.35).rgbString(),
      pointHoverRadius: 0,
      backgroundColor: color(own).alpha(0.25).rgbString(),
    };
    return [
      {
        data: points(it, 0),
        borderColor: own,
        backgroundColor: own,
        borderWidth: 2,
        pointRadius: it.slots!.map((_, slot, all) => (all[slot - 1] || all[slot + 1] ? 0 : 2)),
      },
      { data: points(it, 1), ...band },
      { data: points(it, 2), ...band, fill: "-1" },
    ];
  });
  const range = (low: number | null, high: number | null) =>
    low === high
      ? formats.number(low, unit)
      : t("history.range", { low: formats.number(low), high: formats.number(high, unit) });
  page.chart(series.map((it) => it.name).join(", "), 190, {
    type: "line",
    data: { datasets },
    options: {
      elements: { point: { radius: 0 }, line: { borderJoinStyle: "round" } },
      interaction: { mode: "index", intersect: false },
      scales: { x: page.timeAxis(), y: page.valueAxis(unit) },
      plugins: {
        tooltip: {
          filter: ({ datasetIndex }) => datasetIndex % 3 === 0,
          callbacks: {
            title: ([first]) => first && formats.moment(first.parsed.x!),
            label: ({ datasetIndex, dataIndex }) => {
              const { name, slots } = series[datasetIndex / 3];
              const [, low, high] = slots![dataIndex] ?? [];
              return `${name}: ${range(amount(low), amount(high))}`;
            },
          },
        },
      },
    },
  });
  const known = (it: Series, index: number) => column(it, index).filter((value) => value !== null);
  page.legend(
    series.map((it) => [
      it.name,
      colorOf(it),
      range(Math.min(...known(it, 1)), Math.max(...known(it, 2))),
    ]),
  );
}

function drawStates(page: Page, series: Series[], periodEnd: number) {
  const colors = new Map<string, string>();
  let used = 0;
  const colorOf = (state: string) => {
    if (!colors.has(state)) {
      colors.set(
        state,
        page.color(AT_REST.has(state) ? "rest" : MISSING.has(state) ? "missing" : used++),
      );
    }
    return colors.get(state)!;
  };
  const pieces = series.flatMap(({ name, states }, lane) =>
    states!.flatMap(({ at, state }, index): Piece[] => {
      if (!state) return [];
      const end = states![index + 1]?.at ?? periodEnd;
      const details = [page.formats.stretch(at, end)];
      return [{ lane, start: at, end, color: colorOf(state), title: `${name}: ${state}`, details }];
    }),
  );
  // The briefest are drawn last, where nothing covers them.
  pieces.sort((a, b) => b.end - b.start - (a.end - a.start));
  drawLanes(
    page,
    series.map((it) => it.name),
    pieces,
    2,
  );
  page.legend([...colors].slice(0, MOST_IN_LEGEND));
}
