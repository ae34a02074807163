// The period's figures, where the energy came from, and what used it.

import { drawBars } from "./bars";
import { type Amount, amount, type Energy } from "./data";
import { element, type Page } from "./page";
import { type Key, t } from "./words";

export function drawEnergy(page: Page, { edges, stacks, figures }: Energy) {
  page.heading(t("energy"));
  drawFigures(page, figures);
  if (stacks.length) {
    const drawn = stacks.map(({ name, is_device, kwh }, index) => ({
      name: is_device ? name : t(`flow.${name}` as Key),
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
  if (figures.meter_faults) page.note(t("energy.meter_fault"));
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
    value ? t("energy.before", { amount: text }) : undefined;
  if (total_kwh !== undefined) {
    tile(
      t("energy.used"),
      formats.number(total_kwh, "kWh"),
      earlier(before?.total_kwh, formats.number(before?.total_kwh, "kWh")),
    );
  }
  if (cost !== undefined) {
    tile(
      t("energy.cost"),
      formats.money(cost, currency),
      earlier(before?.cost, formats.money(before?.cost, currency)),
    );
  }
  if (solar_kwh !== undefined) tile(t("flow.solar_kwh"), formats.number(solar_kwh, "kWh"));
  for (const supply of ["gas", "water"] as const) {
    for (const it of [figures[supply] ?? []].flat()) {
      tile(
        t(`energy.${supply}`),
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
    (amount(untracked_kwh) ?? 0) > 0 ? [{ name: t("energy.untracked"), kwh: untracked_kwh! }] : [];
  const most = Math.max(...[...top, ...rest].map((it) => amount(it.kwh) ?? 0));
  const nameOf = (id: string) => top.find((it) => it.entity_id === id)?.name ?? id;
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
          element("span", "muted", ` (${t("energy.part_of", { name: nameOf(it.part_of) })})`),
      ),
      element("td", "share", bar),
      element("td", "", page.formats.number(it.kwh, "kWh")),
      element("td", "muted", it.cost !== undefined && page.formats.money(it.cost, currency)),
    );
  });
  page.add(element("table", "", ...rows));
  if (more_devices) page.note(t("energy.more", { count: more_devices }));
}
