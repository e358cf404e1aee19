// Tests the compiler alone, on a bare static host, and runs what it builds with the command.

import { spawnSync } from "node:child_process";
import { createReadStream, existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, test, type Page } from "@playwright/test";
import { build } from "vite";
import { command, repository } from "../build/guests/command.ts";
import type * as compilerModule from "../src/compiler/index.ts";
import { preambleOf } from "../src/compiler/preamble.ts";
import { catalog } from "../src/lessons/catalog.ts";

declare const compiler: typeof compilerModule;

const EMPTY_MAIN = "int main(void) { return 0; }\n";
const FOLDER = "/any/folder/";

let scratch: string;
let page: Page;
/** How the host answers for the compiler's two large files. */
let downloads: "whole" | "missing" | "cut short" = "whole";
let requested: string[] = [];

const server = createServer(({ url = "" }, response) => {
  requested.push(url);
  const file = join(scratch, "site", url.slice(FOLDER.length));
  const fault = url.endsWith(".bin") ? downloads : "whole";
  if (!url.startsWith(FOLDER) || !existsSync(file) || fault === "missing") {
    return response.writeHead(404).end();
  }
  response.setHeader("Cache-Control", "no-store");
  if (url.endsWith(".js")) response.setHeader("Content-Type", "text/javascript");
  createReadStream(file, fault === "cut short" ? { end: 100_000 } : {}).pipe(response);
});

async function open(target: Page): Promise<void> {
  requested = [];
  const { port } = server.address() as AddressInfo;
  await target.goto(`http://127.0.0.1:${port}${FOLDER}index.html`);
}

const requestedDownloads = () => requested.filter((url) => url.endsWith(".bin"));

function compile(fileName: string, source: string, target = page) {
  return target.evaluate(
    async ({ fileName, source }) => {
      const { module, ...rest } = await compiler.compile(fileName, source, () => {});
      const text = module && Array.from(module, (byte) => String.fromCharCode(byte)).join("");
      return { ...rest, base64: text && btoa(text) };
    },
    { fileName, source },
  );
}

async function moduleFile(fileName: string, source: string): Promise<string> {
  const { base64, log } = await compile(fileName, source);
  expect(log).toBe("");
  const file = join(scratch, "program.wasm");
  await writeFile(file, base64 ?? "", "base64");
  return file;
}

function wasmpi(...words: string[]) {
  const { status, stdout, stderr } = spawnSync(command, words, { encoding: "utf8" });
  return { status, stdout, stderr };
}

test.beforeAll(async ({ browser }) => {
  scratch = await mkdtemp(join(tmpdir(), "wasmpi-compiler-"));
  const entry = JSON.stringify(join(repository, "web-demo/src/compiler/index.ts"));
  const script = `import * as compiler from ${entry}; Object.assign(window, { compiler });`;
  await writeFile(join(scratch, "index.html"), `<script type="module">${script}</script>`);
  await build({
    configFile: false,
    root: scratch,
    base: "./",
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir: "site", reportCompressedSize: false },
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  page = await browser.newPage();
  await open(page);
});

test.afterEach(() => {
  downloads = "whole";
});

test.afterAll(async () => {
  await page.close();
  server.closeAllConnections();
  await new Promise((resolve) => server.close(resolve));
  await rm(scratch, { recursive: true });
});

for (const { id, ranks, args } of catalog) {
  test(`the lesson ${id} prints the same when the page compiles it, and checks as it should`, async () => {
    const lesson = join(repository, "web-demo/generated/lessons", id);
    const compiled = await moduleFile(`${id}.c`, await readFile(`${lesson}.c`, "utf8"));
    const job = (module: string) => ["-n", String(ranks), "--seed", "1", module, ...args];
    // Two versions of clang may differ by some instructions, and so in simulated time.
    const untimed = (text: string) => text.replace(/[\d.]+ microseconds/g, "").split("\n");
    const printed = (module: string) => untimed(wasmpi("run", ...job(module)).stdout).sort();
    expect(printed(compiled)).toEqual(printed(`${lesson}.wasm`));

    for (const module of [compiled, `${lesson}.wasm`]) {
      const { status, stderr } = wasmpi("check", ...job(module));
      const findings = stderr.match(/^(error|warning)\[.*?\]/gm) ?? [];
      expect(findings).toEqual(id === "deadlock" ? ["error[deadlock]"] : []);
      expect(status === 0).toBe(id !== "deadlock");
    }
  });
}

for (const name of ["null-pointer.c", "receive-buffer-used.c"]) {
  test(`a finding in ${name} names the lines at fault`, async () => {
    const source = await readFile(join(repository, "examples/mistakes", name), "utf8");
    const { stderr } = wasmpi("check", "-n", "2", await moduleFile(name, source));
    const marked = source
      .split("\n")
      .flatMap((text, index) => (text.includes("/* ! */") ? [`${name}:${index + 1}`] : []));
    expect(new Set(stderr.match(/(?<=^ *(-->|:::) ).*/gm))).toEqual(new Set(marked));
  });
}

test("a module has the command's exports, stack, SIMD, rand and line buffering", async () => {
  const file = await moduleFile(
    "like.c",
    `#include <stdio.h>
     #include <stdlib.h>
     #include <wasm_simd128.h>
     int main(void) {
       volatile char large[7 << 20];
       large[0] = wasm_i32x4_extract_lane(wasm_i32x4_splat(5), 3);
       printf("%d\\n", large[0]);
       printf("%d\\n", rand());
       __builtin_trap();
     }`,
  );
  const { stdout, stderr } = wasmpi("run", file);
  expect(stdout).toBe("5\n1804289383\n");
  expect(stderr).toContain("(like.c:9)");
  const exported = await page.evaluate(
    async (bytes) => WebAssembly.Module.exports(await WebAssembly.compile(new Uint8Array(bytes))),
    [...(await readFile(file))],
  );
  expect(exported.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["__indirect_function_table", "mpi_alloc", "mpi_free"]),
  );
});

test("C++ has streams and exceptions, and an edit keeps its lines right", async () => {
  const program = (statement: string) => `#include <mpi.h>
    #include <iostream>
    #include <vector>
    int main() {
      MPI_Init(nullptr, nullptr);
      std::vector<int> numbers(2);
      ${statement}
      MPI_Finalize();
    }`;
  const catching = `try { numbers.at(2) = 1; } catch (std::exception &) { std::cout << "caught\\n"; }`;
  const caught = wasmpi("run", await moduleFile("a.cpp", program(catching)));
  expect(caught).toEqual({ status: 0, stdout: "caught\n", stderr: "" });

  const early = `MPI_Request r; MPI_Irecv(&numbers[0], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &r);
    numbers.assign(2, 7);`;
  const checked = wasmpi("check", await moduleFile("a.cpp", program(early)));
  expect(checked.stderr).toMatch(/error\[receive-buffer-used\].*\n *--> a\.cpp:8\n/);

  const inTemplate = await compile("a.cpp", program("std::vector<int &> references;"));
  expect(inTemplate.diagnostics[0]).toMatchObject({ line: 7, severity: "error" });
});

test("a missing C++ header is an error at its line", async () => {
  const { diagnostics } = await compile("a.cpp", `\n#include <absent>\n${EMPTY_MAIN}`);
  expect(diagnostics).toEqual([
    { line: 2, column: 10, severity: "error", message: "'absent' file not found" },
  ]);
});

test("only includes that nothing can affect are precompiled", () => {
  const source = `\uFEFF/* #include <a> */\r\n// b \\\n#include <c>\n# include <d/e.h> // f
    #define NDEBUG\n#include <cassert>`;
  expect(preambleOf(source)).toBe("#include <d/e.h>\n");
});

test("places are right with a byte-order mark, CRLF, accents and an odd name", async () => {
  const name = `-mon été "1" $x: é.c`;
  const lines = [`\uFEFFint a = one;`, `/* é 😀 */ int b = two; /* a.c:1:1: error: no */`];
  const { base64, diagnostics } = await compile(name, lines.join("\r\n"));
  expect(base64).toBeNull();
  expect(diagnostics).toMatchObject([
    { line: 1, column: lines[0]!.indexOf("one") + 1, severity: "error" },
    { line: 2, column: lines[1]!.indexOf("two") + 1, severity: "error" },
  ]);
  const file = await moduleFile(name, "\uFEFFint main(void) {\r\n__builtin_trap();\r\n}");
  expect(wasmpi("run", file).stderr).toContain(`(${name}:2)`);
});

test("a warning still gives a module", async () => {
  const { base64, diagnostics } = await compile("a.c", "int main(void) {\n1 == 2;\n}");
  expect(base64).not.toBeNull();
  expect(diagnostics[0]).toMatchObject({ line: 2, column: 3, severity: "warning" });
});

const REFUSALS: [fileName: string, source: string, line: number, message: string][] = [
  ["a.py", EMPTY_MAIN, 0, "is not C or C++"],
  ["empty.c", "", 0, "the program has no main function"],
  ["void-main.c", "void main(void) {}", 0, "main must return int"],
  ["misspelt.c", "int main(void) {\nMPI_Snd();\n}", 2, "'MPI_Snd' is used, but neither"],
  ["no-header.c", "int main(void) {\nreturn time(0);\n}", 2, "include its header"],
];
for (const [fileName, source, line, message] of REFUSALS) {
  test(`${fileName} is refused in plain words`, async () => {
    const { base64, diagnostics } = await compile(fileName, source);
    expect(base64).toBeNull();
    expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
      { line, message: expect.stringContaining(message) },
    ]);
  });
}

test("the compiler recovers from a program that is too deep for it", async () => {
  const { base64, diagnostics } = await compile("a.c", `int a = ${"!".repeat(200_000)}1;`);
  expect(base64).toBeNull();
  expect(diagnostics[0]?.message).toContain("too deeply nested");
  expect((await compile("a.c", EMPTY_MAIN)).base64).not.toBeNull();
});

test("cancel ends a compilation that would never end, and those behind it", async () => {
  const doublings = Array.from({ length: 60 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`);
  const endless = `#define M0\n${doublings.join("")}M60`;
  const logs = await page.evaluate(async (source) => {
    await compiler.preload(() => {});
    const pending = [1, 2].map(() => compiler.compile("a.c", source, () => {}));
    await new Promise((resolve) => setTimeout(resolve, 200));
    compiler.cancel();
    return (await Promise.all(pending)).map(({ log }) => log);
  }, endless);
  expect(logs).toEqual(["Compiling was cancelled.", "Compiling was cancelled."]);
  expect((await compile("a.c", EMPTY_MAIN)).base64).not.toBeNull();
});

test("it downloads on first use, with progress, and not again after a reload", async ({ page }) => {
  await open(page);
  expect(requested.filter((url) => /worker|\.bin$/.test(url))).toEqual([]);
  const shares = await page.evaluate(async () => {
    const shares: number[] = [];
    await compiler.preload((loaded, total) => shares.push(loaded / total));
    return shares;
  });
  expect(shares[0]).toBeLessThan(1);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
  expect(requestedDownloads()).toHaveLength(2);

  await open(page);
  expect((await compile("a.c", EMPTY_MAIN, page)).base64).not.toBeNull();
  expect(requestedDownloads()).toEqual([]);
});

test("a failed download is explained, and the next attempt works", async ({ page }) => {
  await open(page);
  for (const [fault, reason] of [
    ["missing", "the site answered 404"],
    ["cut short", "cut short or damaged"],
  ] as const) {
    downloads = fault;
    expect((await compile("a.c", EMPTY_MAIN, page)).diagnostics).toMatchObject([
      { line: 0, severity: "error", message: expect.stringContaining(reason) },
    ]);
  }
  downloads = "whole";
  expect((await compile("a.c", EMPTY_MAIN, page)).base64).not.toBeNull();
});

test("the built site has the licences, and no module holds a path of this machine", async () => {
  const assets = join(repository, "web-demo/dist/assets");
  const files = (await readdir(assets)).map((name) => join(assets, name));
  const named = (start: string) => files.filter((file) => basename(file).startsWith(start));
  const licences = await readFile(named("licences-")[0] ?? "", "utf8");
  for (const part of ["LLVM Exceptions", "browser_wasi_shim: LICENSE", "wasmparser: LICENSE"]) {
    expect(licences).toContain(part);
  }
  for (const { id } of catalog) {
    const module = await readFile(named(`${id}-`).find((file) => file.endsWith(".wasm")) ?? "");
    expect(module.toString("latin1")).not.toMatch(/\/toolchain\/|web-demo/);
  }
});
