// Bundle the panel. With --check, only compare the committed bundle with its source.

import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const BUNDLE = new URL("../custom_components/mcp_steward/www/panel.js", import.meta.url);

// A minifier leaves template literals alone, and their indentation is a twentieth of the bundle.
const unindent = {
  name: "unindent",
  setup: (builder) =>
    builder.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/^ +/gm, ""),
      loader: "ts",
    })),
};

const { outputFiles } = await build({
  entryPoints: ["src/panel.ts"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  legalComments: "eof",
  plugins: [unindent],
  write: false,
});
const [{ text }] = outputFiles;

if (!process.argv.includes("--check")) {
  await writeFile(BUNDLE, text);
} else if (text !== (await readFile(BUNDLE, "utf8"))) {
  console.error("The bundle does not match its source. Run `npm run build` in frontend/.");
  process.exit(1);
}
