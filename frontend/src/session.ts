/** What the panel shares with its pages. `hass` changes with every state, so nothing renders on it. */

import { t } from "./i18n";
import type { Hass } from "./types";

export const ROOT = "/mcp-steward";

export const session = {
  hass: undefined as unknown as Hass,
  /** Fires `news` when the server has some, or is back after a lost connection. */
  events: new EventTarget(),
};

/** Something that went wrong, in words for the owner. */
export class Failure extends Error {
  /**
   * @param code The server's, or `offline` if nothing was sent, or `unanswered` if the connection
   *   was lost after sending.
   * @param detail Technical text in English.
   */
  constructor(
    message: string,
    readonly code = "failed",
    readonly detail = "",
  ) {
    super(message);
  }
}

/** The code that Home Assistant's websocket library gives a lost connection. */
const CONNECTION_LOST = 3;

export function asFailure(thrown: unknown): Failure {
  if (thrown instanceof Failure) return thrown;
  type Reply = { code?: string | number; message?: string; detail?: string };
  const { code, message, detail } = (thrown as { error?: Reply }).error ?? (thrown as Reply);
  if (code === CONNECTION_LOST) return new Failure(t("failure.unanswered"), "unanswered");
  if (code === "unknown_command") return new Failure(t("failure.starting"), "unavailable");
  // Without a code of ours, the words are a program's.
  return typeof code === "string" && code !== "unknown_error" && message
    ? new Failure(message, code, detail)
    : new Failure(t("failure.unexpected"), "internal", message);
}

/** Send one of Home Assistant's own commands. It throws nothing but a `Failure`. */
export async function send<T>(message: object): Promise<T> {
  if (!session.hass.connection.connected) throw new Failure(t("failure.offline"), "offline");
  try {
    return await session.hass.callWS<T>(message);
  } catch (error) {
    throw asFailure(error);
  }
}

export const command = <T>(name: string, fields: object = {}): Promise<T> =>
  send<T>({ ...fields, type: `mcp_steward/${name}`, language: session.hass.language });

export const callTool = <T>(tool: string, args: object): Promise<T> =>
  command<T>("tools/call", { tool, arguments: args });

/** Made when a form opens, so that the server can tell a second try from a second thing. */
export const newId = (): string =>
  [...crypto.getRandomValues(new Uint8Array(8))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

export function fire(from: EventTarget, type: string, detail: object = {}): void {
  from.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}

export function navigate(path: string): void {
  history.pushState(null, "", `${ROOT}/${path}`);
  fire(window, "location-changed");
}

export const entityName = (entityId: string): string =>
  session.hass.states[entityId]?.attributes.friendly_name ?? entityId;
