// The view's own labels, in the language of the chat.

import de from "../translations/de.json";
import en from "../translations/en.json";
import es from "../translations/es.json";
import fr from "../translations/fr.json";
import nl from "../translations/nl.json";

export type Key = keyof typeof en;

const LANGUAGES: Record<string, typeof en> = { de, en, es, fr, nl };

let strings = en;

export function followLocale(locale = navigator.language): void {
  const wanted = locale.split("-")[0].toLowerCase();
  const language = wanted in LANGUAGES ? wanted : "en";
  document.documentElement.lang = language;
  strings = LANGUAGES[language];
}

export const t = (key: Key, values: Record<string, string | number> = {}): string =>
  strings[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
