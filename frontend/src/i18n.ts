/** Words, times and numbers in the reader's language. */

import de from "../../translations/de.json";
import en from "../../translations/en.json";
import es from "../../translations/es.json";
import fr from "../../translations/fr.json";
import nl from "../../translations/nl.json";
import type { Hass } from "./types";

export type Key = keyof typeof en;

const LANGUAGES: Record<string, Partial<Record<string, string>>> = { de, en, es, fr, nl };
const UNITS = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
] as const;

let language = "en";
let strings = LANGUAGES.en;
let formats: Record<"moment" | "time" | "day" | "wall", Intl.DateTimeFormat>;

export function followLocale(hass: Hass): void {
  const { time_format, time_zone } = hass.locale;
  language = hass.language;
  strings = LANGUAGES[language.split("-")[0]] ?? en;
  const timeZone = time_zone === "server" ? hass.config.time_zone : undefined;
  const hourCycle = time_format === "12" ? "h12" : time_format === "24" ? "h23" : undefined;
  const format = (locale: string, options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(locale, { timeZone, ...options });
  formats = {
    moment: format(language, { dateStyle: "medium", timeStyle: "short", hourCycle }),
    time: format(language, { timeStyle: "short", hourCycle }),
    day: format(language, { dateStyle: "full" }),
    // Swedish writes dates as ISO 8601 does.
    wall: format("sv", { dateStyle: "short", timeStyle: "short" }),
  };
}

export const t = (key: Key, values: Record<string, string | number> = {}): string =>
  (strings[key] ?? en[key]).replace(/\{(\w+)\}/g, (_, name) => String(values[name]));

/** Translate a word that the server chose, or show it as it came. */
export const named = (group: string, word: string): string => strings[`${group}.${word}`] ?? word;

/** The server gives times as ISO text or as seconds. */
const date = (at: string | number) => new Date(typeof at === "number" ? at * 1000 : at);

export const moment = (at: string | number): string => formats.moment.format(date(at));

export const timeOfDay = (at: string | number): string => formats.time.format(date(at));

export const day = (at: string | number): string => formats.day.format(date(at));

/** A time as a date field holds it, `2027-01-31T18:30`, in the zone that the reader has chosen. */
export const toWallClock = (at: number): string => formats.wall.format(date(at)).replace(" ", "T");

export function fromWallClock(text: string): number {
  const asUtc = (wall: string) => Date.parse(`${wall}Z`) / 1000;
  const offset = (at: number) => asUtc(toWallClock(at)) - at;
  const guess = asUtc(text);
  // Twice, since the clocks may change between the guess and the time itself.
  return guess - offset(guess - offset(guess));
}

export function relative(at: string | number): string {
  const seconds = (date(at).getTime() - Date.now()) / 1000;
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= size) ?? UNITS[3];
  const words = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  return words.format(Math.round(seconds / size), unit);
}

export const number = (value: number): string =>
  value.toLocaleString(language, { maximumFractionDigits: 1 });
