// Builds the trace viewer into the one file that the command embeds. That file is committed,
// since `cargo install` has no Node. With --check, fails if it is stale.

import { readFile, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { build } from "vite";

const root = resolve(import.meta.dirname, "..");
const target = resolve(root, "../host/cli/src/viewer.html");

const built = await build({
  root,
  configFile: false,
  logLevel: "warn",
  build: { write: false, modulePreload: false, rollupOptions: { input: "src/viewer/main.ts" } },
});
const files = "output" in built ? built.output : [];
const script = files.map((file) => (file.type === "chunk" ? file.code : "")).join("");
const style = files.map((file) => (file.type === "asset" ? file.source : "")).join("");
if (/<\/script|<!--/i.test(script)) throw new Error("the script would end its own element");

// A module script waits for the rest of the file, where the command appends the trace.
const page = `<!doctype html>
<!-- Generated from web-demo/src/viewer by "npm run viewer". Do not edit. -->
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>wasmpi trace</title>
<link rel="icon" href="data:,">
<style>${style.trim()}</style>
<header><h1>wasmpi <span>trace</span></h1><span id="summary"></span></header>
<main id="views" class="pane"><p class="empty">Reading the trace…</p></main>
<script type="module">${script.trim()}</script>
<script type="application/json" id="trace">`;

if (!process.argv.includes("--check")) await writeFile(target, page);
else if ((await readFile(target, "utf8")) !== page) {
  throw new Error(`${target} is stale: run "npm run viewer"`);
}
