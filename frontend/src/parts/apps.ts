/** How each client app is pointed at a server. */

import type { Key } from "../i18n";
import type { Auth } from "../types";

export interface App {
  name: string;
  steps: Key;
  /** The file that the text goes into. */
  file?: string;
  /** Calls from its maker's servers: it needs a public address, and sends no key. */
  hosted?: boolean;
  /** Absent where the URL is all that the app asks for. */
  text?: (url: string, auth: Auth, key?: string) => string;
}

const NAME = "home-assistant";

const json = (value: object) => JSON.stringify(value, null, 2);
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const headers = (key?: string) => (key ? { headers: { Authorization: `Bearer ${key}` } } : {});
const header = (key?: string) => (key ? ` --header ${quoted(`Authorization: Bearer ${key}`)}` : "");
const addWith = (program: string) => (url: string, _: Auth, key?: string) =>
  `${program} mcp add --scope user --transport http ${NAME} ${quoted(url)}${header(key)}`;

function bridged(url: string, auth: Auth, key?: string): string {
  const args = ["-y", "mcp-remote", url];
  if (url.startsWith("http:")) args.push("--allow-http");
  // Otherwise a revoked secret opens a sign-in page at each start, and no error says why.
  if (auth !== "oauth") args.push("--no-oauth");
  // On Windows, Claude Desktop splits an argument at its spaces, so the value comes from env.
  if (key) args.push("--header", "Authorization:${AUTHORIZATION}");
  const env = key ? { AUTHORIZATION: `Bearer ${key}` } : undefined;
  return json({ mcpServers: { [NAME]: { command: "npx", args, env } } });
}

export const APPS: App[] = [
  { name: "Claude", steps: "steps.claude", hosted: true },
  {
    name: "Claude Desktop",
    steps: "steps.desktop",
    file: "claude_desktop_config.json",
    text: bridged,
  },
  { name: "Claude Code", steps: "steps.terminal", text: addWith("claude") },
  { name: "ChatGPT", steps: "steps.chatgpt", hosted: true },
  {
    name: "Codex",
    steps: "steps.file",
    file: "~/.codex/config.toml",
    text: (url, _, key) =>
      `[mcp_servers.${NAME}]\nurl = ${JSON.stringify(url)}` +
      (key ? `\nhttp_headers = { Authorization = "Bearer ${key}" }` : ""),
  },
  { name: "Gemini CLI", steps: "steps.gemini", text: addWith("gemini") },
  {
    name: "VS Code",
    steps: "steps.vscode",
    text: (url, _, key) => json({ servers: { [NAME]: { type: "http", url, ...headers(key) } } }),
  },
  {
    name: "Cursor",
    steps: "steps.file",
    file: "~/.cursor/mcp.json",
    text: (url, _, key) => json({ mcpServers: { [NAME]: { url, ...headers(key) } } }),
  },
  {
    name: "OpenCode",
    steps: "steps.opencode",
    file: "~/.config/opencode/opencode.json",
    text: (url, auth, key) => {
      const oauth = auth === "oauth" ? undefined : false;
      const server = { type: "remote", url, oauth, ...headers(key) };
      return json({ mcp: { servers: { [NAME]: server } } });
    },
  },
  { name: "Open WebUI", steps: "steps.openwebui" },
  { name: "Valet", steps: "steps.any" },
];

export const OTHER_APP: App = { name: "other", steps: "steps.any" };
