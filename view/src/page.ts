// The parts that every drawing is made of. Text is only ever added as text.

import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type Scale,
  Tooltip,
} from "chart.js";
import type { Formats } from "./formats";

Chart.register(BarController, BarElement, CategoryScale, Filler, LinearScale);
Chart.register(LineController, LineElement, PointElement, Tooltip);
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;

const COLORS = 8;
export const LABEL_PIXELS = 150;
const TICK_PIXELS = 80;

type Child = Node | string | false | undefined;

export function element(tag: string, className: string, ...children: Child[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter((it): it is Node | string => Boolean(it)));
  return made;
}

export class Page {
  /** Whether the charts leave the same room for their labels, so that their times line up. */
  isAligned = false;

  constructor(
    private readonly root: HTMLElement,
    readonly formats: Formats,
  ) {
    Object.values(Chart.instances).forEach((chart) => chart.destroy());
    root.replaceChildren();
    root.hidden = false;
    Chart.defaults.font.family = getComputedStyle(root).fontFamily;
    Chart.defaults.color = this.color("muted");
    Chart.defaults.borderColor = this.color("grid");
  }

  add(...children: Child[]) {
    this.root.append(...element("div", "", ...children).childNodes);
  }

  /** A canvas cannot read the style sheet, so the browser resolves the colour for it. */
  color(name: string | number): string {
    const variable = typeof name === "number" ? `series-${name % COLORS}` : name;
    const probe = this.root.appendChild(element("i", ""));
    probe.style.color = `var(--${variable})`;
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  }

  heading(title: string) {
    const { start, end } = this.formats.period;
    const period = element("span", "muted", this.formats.stretch(start, end));
    this.add(element("header", "", element("h1", "", title), period));
  }

  note(text: string) {
    this.add(element("p", "muted", text));
  }

  swatch(color: string): HTMLElement {
    const swatch = element("i", "swatch");
    swatch.style.background = color;
    return swatch;
  }

  legend(entries: [label: string, color: string, detail?: string][]) {
    const items = entries.map(([label, color, detail]) =>
      element(
        "li",
        "",
        this.swatch(color),
        element("span", "", label),
        detail && element("span", "muted", detail),
      ),
    );
    this.add(element("ul", "legend", ...items));
  }

  chart<Type extends "bar" | "line", Data>(
    label: string,
    height: number,
    configuration: ChartConfiguration<Type, Data[]>,
  ) {
    const canvas = document.createElement("canvas");
    canvas.role = "img";
    canvas.ariaLabel = label;
    const frame = element("div", "frame", canvas);
    frame.style.height = `${height}px`;
    this.add(frame);
    new Chart(canvas, configuration);
  }

  timeAxis() {
    const { start: min, end: max } = this.formats.period;
    let labels = new Map<number, string>();
    return {
      type: "linear" as const,
      min,
      max,
      offset: false,
      grid: { offset: false },
      afterBuildTicks: (scale: Scale) => {
        labels = this.formats.ticks(min, max, Math.max(2, scale.maxWidth / TICK_PIXELS));
        scale.ticks = [...labels.keys()].map((value) => ({ value }));
      },
      ticks: { maxRotation: 0, callback: (value: string | number) => labels.get(+value) },
    };
  }

  /** Sets the width of an upright axis. */
  readonly fit = (scale: Scale) => {
    if (this.isAligned) scale.width = Math.min(LABEL_PIXELS, scale.chart.width / 3);
  };

  valueAxis(unit?: string) {
    return {
      afterFit: this.fit,
      border: { display: false },
      ticks: {
        maxTicksLimit: 7,
        callback: (value: string | number) => this.formats.number(+value, unit),
      },
    };
  }
}
