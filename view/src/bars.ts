// Stacked amounts over time, as of energy or of a meter.

import { type Amount, amount } from "./data";
import type { Page } from "./page";

export interface Stack {
  name: string;
  color: string;
  values: Amount[];
}

export function drawBars(page: Page, spans: [number, number][], stacks: Stack[], unit?: string) {
  const { formats } = page;
  // The first and the last may be cut, and a gap may be longer.
  const width = spans.map(([start, end]) => end - start).sort((a, b) => a - b)[spans.length >> 1];
  page.chart(stacks.map((it) => it.name).join(", "), 210, {
    type: "bar",
    data: {
      labels: spans.map(([start]) => formats.step(start, width)),
      datasets: stacks.map(({ name, color, values }) => ({
        label: name,
        data: values.map(amount),
        maxBarThickness: 80,
        backgroundColor: color,
        categoryPercentage: spans.length > 100 ? 1 : 0.85,
        barPercentage: 1,
      })),
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          stacked: true,
          grid: { display: false },
          ticks: { maxRotation: 0, autoSkipPadding: 24 },
        },
        y: { ...page.valueAxis(unit), stacked: true },
      },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([{ dataIndex }]) => formats.stretch(...spans[dataIndex]),
            label: ({ dataset, parsed }) => `${dataset.label}: ${formats.number(parsed.y, unit)}`,
          },
        },
      },
    },
  });
}
