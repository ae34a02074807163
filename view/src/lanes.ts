// Named lanes along one time axis, as of states or of simulated calls.

import type { Scale } from "chart.js";
import { LABEL_PIXELS, type Page } from "./page";

const LANE_PIXELS = 26;
const CHARACTER_PIXELS = 6.5;

export interface Piece {
  lane: number;
  start: number;
  end: number;
  color: string;
  title: string;
  details: string[];
}

/** A piece is at least `least` pixels wide, so that the briefest can be seen. */
export function drawLanes(page: Page, names: string[], pieces: Piece[], least: number) {
  // Lanes go by their number, since two may have the same name.
  const data = pieces.map(({ lane, start, end }) => ({ x: [start, end], y: String(lane) }));
  page.chart(names.join(", "), names.length * LANE_PIXELS + 34, {
    type: "bar",
    data: {
      labels: names.map((_, lane) => String(lane)),
      datasets: [
        {
          data,
          backgroundColor: pieces.map((it) => it.color),
          barThickness: LANE_PIXELS - 8,
          minBarLength: least,
        },
      ],
    },
    options: {
      indexAxis: "y",
      interaction: { mode: "nearest", intersect: pieces.some((it) => it.end > it.start) },
      scales: {
        x: page.timeAxis(),
        y: {
          afterFit: page.fit,
          grid: { display: false },
          ticks: {
            autoSkip: false,
            callback(this: Scale, lane) {
              const room = Math.min(this.chart.width / 3, page.isAligned ? LABEL_PIXELS : Infinity);
              const most = Math.floor(room / CHARACTER_PIXELS) - 2;
              const name = names[+lane];
              return name.length > most ? `${name.slice(0, most - 1)}…` : name;
            },
          },
        },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          callbacks: {
            title: ([{ dataIndex }]) => pieces[dataIndex].title,
            label: ({ dataIndex }) => pieces[dataIndex].details,
          },
        },
      },
    },
  });
}
