/** What the panel shares with its pages. `hass` changes with every state, so nothing renders on it. */

import type { Hass } from "./types";

export const ROOT = "/mcp-steward";

export const session = {
  hass: undefined as unknown as Hass,
  /** Fires `news` when the server has some. */
  events: new EventTarget(),
};

export const command = <T>(name: string, fields: object = {}): Promise<T> =>
  session.hass.callWS<T>({ ...fields, type: `mcp_steward/${name}` });

export const callTool = <T>(tool: string, args: object): Promise<T> =>
  command<T>("tools/call", { tool, arguments: args });

export function fire(from: EventTarget, type: string, detail: object = {}): void {
  from.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}

export function navigate(path: string): void {
  history.pushState(null, "", `${ROOT}/${path}`);
  fire(window, "location-changed");
}

export const entityName = (entityId: string): string =>
  session.hass.states[entityId]?.attributes.friendly_name ?? entityId;

/** The frontend fetches them once for each language. */
export const loadServiceNames = () => session.hass.loadBackendTranslation("services");

export const messageOf = (error: unknown): string =>
  (error as { message?: string }).message ?? String(error);
