// The period's figures, where the energy came from, and what used it.

import { drawBars } from "./bars";
import { type Amount, amount, type Energy } from "./data";
import { element, type Page } from "./page";

const FLOWS: Record<string, string> = {
  home: "Home",
  from_grid_kwh: "From the grid",
  solar_kwh: "Solar",
  from_battery_kwh: "From the battery",
  to_grid_kwh: "To the grid",
  to_battery_kwh: "To the battery",
};

export function drawEnergy(page: Page, { edges, stacks, figures }: Energy) {
  page.heading("Energy");
  drawFigures(page, figures);
  if (stacks.length) {
    const drawn = stacks.map(({ name, is_device, kwh }, index) => ({
      name: is_device ? name : FLOWS[name],
      color: page.color(is_device ? index : name),
      values: kwh,
    }));
    drawBars(
      page,
      edges.slice(1).map((end, index) => [edges[index], end]),
      drawn,
      "kWh",
    );
    page.legend(drawn.map((it) => [it.name, it.color]));
  }
  drawDevices(page, figures);
  if (figures.meter_faults)
    page.note("A meter jumped or fell back, and these figures include that.");
  if (figures.assumed) page.note(figures.assumed.join(" "));
}

function drawFigures(page: Page, figures: Energy["figures"]) {
  const { formats } = page;
  const { total_kwh, cost, currency, solar_kwh, before } = figures;
  const tiles: HTMLElement[] = [];
  const tile = (label: string, value: string, detail?: string) =>
    tiles.push(
      element(
        "div",
        "",
        element("dt", "muted", label),
        element("dd", "figure", value),
        detail && element("dd", "muted", detail),
      ),
    );
  const earlier = (value: Amount | undefined, text: string) =>
    value ? `${text} before` : undefined;
  if (total_kwh !== undefined) {
    tile(
      "Used",
      formats.number(total_kwh, "kWh"),
      earlier(before?.total_kwh, formats.number(before?.total_kwh, "kWh")),
    );
  }
  if (cost !== undefined) {
    tile(
      "Cost",
      formats.money(cost, currency),
      earlier(before?.cost, formats.money(before?.cost, currency)),
    );
  }
  if (solar_kwh !== undefined) tile("Solar", formats.number(solar_kwh, "kWh"));
  for (const [label, supplies] of Object.entries({ Gas: figures.gas, Water: figures.water })) {
    for (const it of [supplies ?? []].flat()) {
      tile(
        label,
        formats.number(it.used, it.unit),
        it.cost ? formats.money(it.cost, currency) : undefined,
      );
    }
  }
  page.add(element("dl", "figures", ...tiles));
}

function drawDevices(
  page: Page,
  { top = [], untracked_kwh, more_devices, currency }: Energy["figures"],
) {
  if (!top.length) return;
  const rest: typeof top =
    (amount(untracked_kwh) ?? 0) > 0 ? [{ name: "Not tracked", kwh: untracked_kwh! }] : [];
  const most = Math.max(...[...top, ...rest].map((it) => amount(it.kwh) ?? 0));
  const rows = [...top, ...rest].map((it) => {
    const bar = element("div", rest.includes(it) ? "bar rest" : "bar");
    bar.style.width = `${(100 * Math.max(0, amount(it.kwh) ?? 0)) / (most || 1)}%`;
    return element(
      "tr",
      "",
      element(
        "th",
        "",
        it.name,
        it.part_of &&
          element(
            "span",
            "muted",
            ` (part of ${top.find((own) => own.entity_id === it.part_of)?.name ?? it.part_of})`,
          ),
      ),
      element("td", "share", bar),
      element("td", "", page.formats.number(it.kwh, "kWh")),
      element("td", "muted", it.cost !== undefined && page.formats.money(it.cost, currency)),
    );
  });
  page.add(element("table", "", ...rows));
  if (more_devices) page.note(`${more_devices} smaller not listed.`);
}
