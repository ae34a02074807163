// Draws what comes beside a tool's text. With nothing to draw, it takes no room in the chat.

import { App, applyDocumentTheme, applyHostStyleVariables } from "@modelcontextprotocol/ext-apps";
import type { Drawing } from "./data";
import { drawEnergy } from "./energy";
import { Formats } from "./formats";
import { drawHistory } from "./history";
import { Page } from "./page";
import { drawTimeline } from "./timeline";
import { followLocale } from "./words";

const app = new App({ name: "MCP Steward", version: "1" });
const root = document.querySelector("main")!;
let drawing: Drawing | undefined;

function draw() {
  const { theme, styles, locale } = app.getHostContext() ?? {};
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  root.hidden = !drawing;
  if (!drawing) return;
  followLocale(locale);
  const page = new Page(root, new Formats(locale, drawing));
  if (drawing.type === "history") drawHistory(page, drawing);
  else if (drawing.type === "energy") drawEnergy(page, drawing);
  else drawTimeline(page, drawing);
}

app.addEventListener("toolresult", ({ _meta }) => {
  drawing = _meta?.["mcp_steward/chart"] as Drawing | undefined;
  draw();
});
app.addEventListener("hostcontextchanged", (changed) => {
  // A host also reports each change of size, which a chart follows by itself.
  if (changed.theme || changed.styles || changed.locale) draw();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);

await app.connect();
draw();
