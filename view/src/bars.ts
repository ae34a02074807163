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
  // Bars are as wide as their closest neighbours allow, so a cut first or last one is drawn whole.
  const width = Math.max(...spans.map(([start, end]) => end - start));
  const whole = spans.map(([start, end], index): [number, number] => {
    if (index === 0) return [end - width, end];
    return index === spans.length - 1 ? [start, start + width] : [start, end];
  });
  page.chart(stacks.map((it) => it.name).join(", "), 210, {
    type: "bar",
    data: {
      datasets: stacks.map(({ name, color, values }) => ({
        label: name,
        data: whole.map(([start, end], index) => ({
          x: (start + end) / 2,
          y: amount(values[index]),
        })),
        backgroundColor: color,
        categoryPercentage: spans.length > 100 ? 1 : 0.85,
        barPercentage: 1,
      })),
    },
    options: {
      interaction: { mode: "index", intersect: false },
      scales: {
        x: {
          ...page.timeAxis(whole[0][0], whole.at(-1)![1]),
          stacked: true,
          grid: { drawOnChartArea: false, offset: false },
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
