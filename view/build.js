// Bundle the view into one page. With --check, only compare the committed page with its source.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const PAGE = new URL("../custom_components/mcp_steward/server/view.html", import.meta.url);
const LICENSES = new URL("view.licenses.txt", PAGE);

const { outputFiles, metafile } = await build({
  entryPoints: ["src/view.ts", "src/view.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "eof",
  metafile: true,
  write: false,
});
const output = (ending) => outputFiles.find(({ path }) => path.endsWith(ending)).text;

// The host has a policy of its own, but this one holds whatever the host's is.
const page = `<!doctype html>
<!-- Built from view/. The licenses of the libraries in it are in view.licenses.txt. -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<title>MCP Steward</title>
<style>${output(".css")}</style>
<main hidden></main>
<script type="module">${output(".js")}</script>
</html>
`;

async function license(folder) {
  const { name, version } = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const files = (await readdir(folder)).filter((it) => /^(licen[cs]e|notice)/i.test(it)).sort();
  if (!files.length) throw new Error(`${name} comes without a license.`);
  const texts = await Promise.all(files.map((it) => readFile(`${folder}/${it}`, "utf8")));
  return `===== ${name} ${version} =====\n\n${texts.join("\n").replaceAll("\r", "").trim()}\n`;
}

const bundled = Object.values(metafile.outputs)
  .flatMap(({ inputs }) => Object.entries(inputs))
  .filter(([, { bytesInOutput }]) => bytesInOutput)
  .flatMap(([path]) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
const licenses = await Promise.all([...new Set(bundled)].sort().map(license));

for (const [file, text] of [
  [PAGE, page],
  [LICENSES, licenses.join("\n")],
]) {
  if (!process.argv.includes("--check")) {
    await writeFile(file, text);
  } else if (text !== (await readFile(file, "utf8"))) {
    console.error("The view does not match its source. Run `npm run build` in view/.");
    process.exit(1);
  }
}
