/** A day of calls as bars, with their mean time as dots. */

import { html, svg } from "lit";
import { number, t, timeOfDay } from "../i18n";

export interface Hour {
  at: number;
  calls: number;
  failed: number;
  ms: number;
}

const sum = (values: number[]) => values.reduce((total, it) => total + it, 0);

export function chart(hours: Hour[]) {
  const calls = sum(hours.map((it) => it.calls));
  const failed = sum(hours.map((it) => it.failed));
  const mean = sum(hours.map((it) => it.ms * it.calls)) / (calls || 1);
  const share = (key: "calls" | "ms") => 94 / Math.max(1, ...hours.map((it) => it[key]));
  const [perCall, perMs] = [share("calls"), share("ms")];
  const width = 100 / hours.length;
  const marks = hours.map((hour, index) => {
    const bar = (count: number, look: string) =>
      svg`<rect class=${look} x="${(index + 0.1) * width}%" width="${0.8 * width}%"
        y="${100 - count * perCall}%" height="${count * perCall}%" rx="2"/>`;
    const facts = `${t("chart.calls")} ${hour.calls}, ${number(hour.ms)} ms`;
    return svg`<g><title>${timeOfDay(hour.at)}: ${facts}</title>
      ${bar(hour.calls, "calls")}${bar(hour.failed, "failed")}
      <circle class="ms" cx="${(index + 0.5) * width}%" cy="${100 - hour.ms * perMs}%"
        r=${hour.calls ? 3.5 : 0} /></g>`;
  });
  const figure = (look: string, label: string, value: string) =>
    html`<div>
      <small><i class=${look}></i>${label}</small><b>${value}</b>
    </div>`;
  return html`<div class="figures">
      ${figure("calls", t("chart.calls"), number(calls))}
      ${figure("failed", t("status.failed"), number(failed))}
      ${figure("ms", t("chart.latency"), `${number(mean)} ms`)}
    </div>
    <svg class="chart" role="img" aria-label=${t("chart.title")}>${marks}</svg>
    <div class="axis">
      ${[hours[0], hours[hours.length / 2], hours.at(-1)!].map((it) => html`<small>${timeOfDay(it.at)}</small>`)}
    </div>`;
}
