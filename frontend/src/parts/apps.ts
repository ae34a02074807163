/** How each client app is pointed at a server. */

import type { Key } from "../i18n";

export interface App {
  name: string;
  steps: Key;
  /** The file that the text goes into. */
  file?: string;
  /** Calls from its maker's servers: it needs a public address, and sends no key. */
  hosted?: boolean;
  /** Absent where the URL is all that the app asks for. */
  text?: (url: string, key?: string) => string;
}

const NAME = "home-assistant";

const json = (value: object) => JSON.stringify(value, null, 2);
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const headers = (key?: string) => (key ? { headers: { Authorization: `Bearer ${key}` } } : {});
const header = (key?: string) => (key ? ` --header ${quoted(`Authorization: Bearer ${key}`)}` : "");
const addWith = (program: string) => (url: string, key?: string) =>
  `${program} mcp add --scope user --transport http ${NAME} ${quoted(url)}${header(key)}`;

function bridged(url: string, key?: string): string {
  const args = ["-y", "mcp-remote", url];
  if (url.startsWith("http:")) args.push("--allow-http");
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
    text: (url, key) =>
      `[mcp_servers.${NAME}]\nurl = ${JSON.stringify(url)}` +
      (key ? `\nhttp_headers = { Authorization = "Bearer ${key}" }` : ""),
  },
  { name: "Gemini CLI", steps: "steps.terminal", text: addWith("gemini") },
  {
    name: "VS Code",
    steps: "steps.vscode",
    text: (url, key) => json({ servers: { [NAME]: { type: "http", url, ...headers(key) } } }),
  },
  {
    name: "Cursor",
    steps: "steps.file",
    file: "~/.cursor/mcp.json",
    text: (url, key) => json({ mcpServers: { [NAME]: { url, ...headers(key) } } }),
  },
  {
    name: "OpenCode",
    steps: "steps.opencode",
    file: "~/.config/opencode/opencode.json",
    text: (url, key) => {
      const server = { type: "remote", url, ...(key && { oauth: false }), ...headers(key) };
      return json({ mcp: { servers: { [NAME]: server } } });
    },
  },
  { name: "Open WebUI", steps: "steps.openwebui" },
  { name: "Valet", steps: "steps.any" },
];

export const OTHER_APP: App = { name: "other", steps: "steps.any" };
