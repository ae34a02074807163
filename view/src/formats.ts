// Numbers in the reader's locale, and times in the home's zone.

import { type Amount, amount, type Period } from "./data";

const HOUR = 3600;
const DAY = 24 * HOUR;
const STEPS = [1, 5, 15, 30, 60, 120, 180, 360, 720].map((minutes) => minutes * 60);
const CLOCK = { hour: "numeric", minute: "2-digit" } as const;
const DATE = { day: "numeric", month: "short" } as const;
const MONTH = { month: "short", year: "numeric" } as const;

export class Formats {
  private readonly made: Record<string, Intl.DateTimeFormat> = {};
  private readonly wall: Intl.DateTimeFormat;

  constructor(
    private readonly locale: string | undefined,
    readonly period: Period,
  ) {
    // Swedish writes a time as ISO 8601 does.
    this.wall = new Intl.DateTimeFormat("sv", {
      timeZone: period.time_zone,
      dateStyle: "short",
      timeStyle: "medium",
    });
  }

  number(value: Amount | undefined, unit?: string): string {
    const known = amount(value);
    if (known === null) return String(value ?? "–");
    const size = Math.abs(known);
    const digits =
      size >= 1 ? { maximumFractionDigits: size < 100 ? 2 : 1 } : { maximumSignificantDigits: 3 };
    return `${known.toLocaleString(this.locale, digits)} ${unit ?? ""}`.trim();
  }

  money(value: Amount | undefined, currency = ""): string {
    return typeof value === "number" && /^[A-Z]{3}$/.test(currency)
      ? value.toLocaleString(this.locale, { style: "currency", currency })
      : this.number(value, currency);
  }

  private format(options: Intl.DateTimeFormatOptions) {
    // Making one is slow, and a chart can have many hundreds of labels.
    const key = JSON.stringify(options);
    this.made[key] ??= new Intl.DateTimeFormat(this.locale, {
      ...options,
      timeZone: this.period.time_zone,
    });
    return this.made[key];
  }

  moment(at: number): string {
    return this.format({ weekday: "short", ...DATE, ...CLOCK }).format(at * 1000);
  }

  /** Word a stretch of time. Whole days go without the time of day. */
  stretch(start: number, end: number): string {
    const isWhole = [start, end].every((it) => this.onTheWall(it) % DAY === 0);
    const options = isWhole || end - start > 40 * DAY ? { year: "numeric" as const } : CLOCK;
    return this.format({ ...DATE, ...options }).formatRange(start * 1000, end * 1000 - +isWhole);
  }

  /** Name the hour, the day, the month or the year that begins at a moment. */
  step(at: number, length: number): string {
    if (length > 300 * DAY) return this.format({ year: "numeric" }).format(at * 1000);
    const isDate = length > DAY / 2 || this.onTheWall(at) % DAY === 0;
    return this.format(length > 14 * DAY ? MONTH : isDate ? DATE : CLOCK).format(at * 1000);
  }

  /** The seconds since 1970 by the home's clock. */
  private onTheWall(at: number): number {
    return Date.parse(`${this.wall.format(at * 1000).replace(" ", "T")}Z`) / 1000;
  }

  private fromTheWall(wall: number): number {
    const guess = 2 * wall - this.onTheWall(wall);
    return guess + wall - this.onTheWall(guess);
  }

  /** Choose at most so many round times of the home between two moments, and label them. */
  ticks(start: number, end: number, most: number): Map<number, string> {
    const least = (end - start) / most;
    const [first, last] = [this.onTheWall(start), this.onTheWall(end)];
    const walls: number[] = [];
    const byMonth = least > 14 * DAY;
    if (byMonth) {
      const months =
        [1, 2, 3, 6].find((it) => it * 30 * DAY >= least) ?? 12 * Math.ceil(least / 365 / DAY);
      const year = new Date(first * 1000).getUTCFullYear();
      for (let month = 0; (walls.at(-1) ?? -Infinity) < last; month += months) {
        walls.push(Date.UTC(year, month) / 1000);
      }
    } else {
      const step = STEPS.find((it) => it >= least) ?? DAY * Math.ceil(least / DAY);
      const round = Math.min(step, DAY);
      for (let at = Math.ceil(first / round) * round; at <= last; at += step) walls.push(at);
    }
    return new Map(
      walls
        .filter((wall) => wall >= first && wall <= last)
        .map((wall) => {
          const at = this.fromTheWall(wall);
          return [at, this.step(at, byMonth ? 30 * DAY : 0)];
        }),
    );
  }
}
