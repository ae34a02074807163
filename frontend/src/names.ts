/** The names of the things that the owner's limits refer to by id. */

import { t } from "./i18n";
import { command } from "./session";

export type Sort = "entities" | "areas" | "labels" | "categories" | RuleSort;
type RuleSort = "clients" | "tools" | "services" | "kinds";

export interface Named {
  id: string;
  name: string;
  /** What tells it from another of the same name, such as an entity's area. */
  detail?: string;
  /** How many entities it covers. */
  count?: number;
}

/** An id in the settings that matches nothing any more, and where it stands. */
export interface Unmatched {
  sort: string;
  id: string;
  place: string;
  owner_id?: string;
  owner_name?: string;
}

export interface Resolved {
  match: string | null;
  candidates: Named[];
  total: number;
}

const known = new Map<string, Named>();
let unmatched: Unmatched[] = [];

/** Home Assistant's two entity categories come without a name. */
const labelled = (sort: string, it: Named): Named =>
  sort === "categories" && (it.id === "diagnostic" || it.id === "config")
    ? { ...it, name: t(`policy.unlist_${it.id}`), detail: undefined }
    : it;

export const remember = (sort: string, it: Named) => known.set(`${sort}/${it.id}`, it);

export const lookUp = (sort: string, id: string): Named =>
  labelled(sort, known.get(`${sort}/${id}`) ?? { id, name: id });

export const isUnmatched = (sort: string, id: string): boolean =>
  unmatched.some((it) => it.sort === sort && it.id === id);

export async function loadNames(): Promise<Unmatched[]> {
  type Used = { names: Record<string, Record<string, Named>>; unmatched: Unmatched[] };
  const used = await command<Used>("names/used");
  for (const [sort, names] of Object.entries(used.names)) {
    for (const [id, it] of Object.entries(names)) remember(sort, { ...it, id });
  }
  return (unmatched = used.unmatched);
}

export async function resolve(sort: Sort | "arguments", text: string): Promise<Resolved> {
  const found = await command<Resolved>("names/resolve", { sort, text });
  return { ...found, candidates: found.candidates.map((it) => labelled(sort, it)) };
}
