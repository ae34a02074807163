// A chat's side of MCP Apps, on the extension's own bridge.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

let bridge;

window.show = async ({ html, input, result, hostContext }) => {
  await bridge?.close();
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "width: 100%; height: 150px; border: 0";
  document.body.replaceChildren(frame);
  document.documentElement.style.colorScheme = hostContext.theme;
  bridge = new AppBridge(null, { name: "Test host", version: "1" }, {}, { hostContext });
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
};

window.setTheme = (theme) => {
  document.documentElement.style.colorScheme = theme;
  return bridge.sendHostContextChange({ theme });
};
