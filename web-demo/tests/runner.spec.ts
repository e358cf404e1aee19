// The page against the command.

import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { command, repository, wasmpi } from "../build/guests/command.ts";
import { catalog } from "../src/lessons/catalog.ts";
import { expect, test } from "./playground.ts";

const SEED = 12345;

test("the self-checking programs pass", async ({ playground, folder }) => {
  const programs = join(repository, "tests/programs");
  // A page is no place for three gigabytes of messages.
  const names = readdirSync(programs).filter((name) => name.endsWith(".c") && name !== "flood.c");
  expect(names).toContain("cancel_send.c");
  await playground.open();
  for (const name of names) {
    await test.step(name, async () => {
      const source = join(programs, name);
      await wasmpi(["cc", "-O2", source, "-o", "program.wasm"], folder);
      await playground.upload(`${name}.wasm`, readFileSync(join(folder, "program.wasm")));
      await expect(playground.status).toHaveText("Ready.");
      await playground.set("Ranks", readFileSync(source, "utf8").match(/ranks: (\d+)/)![1]!);
      await playground.run();
      await expect(playground.log.locator(".line").last()).toHaveText("ok");
    });
  }
});

test("a seed gives each lesson the output of the command", async ({ playground, folder }) => {
  for (const { id, ranks, args, checks } of catalog) {
    await test.step(id, async () => {
      // The name is argv[0], and this one is as long as the page's.
      const module = `${id}.w`;
      copyFileSync(join(repository, `web-demo/generated/lessons/${id}.wasm`), join(folder, module));
      const words = [
        checks ? "check" : "run",
        "-n",
        `${ranks}`,
        "--seed",
        `${SEED}`,
        module,
        ...args,
      ];
      const { stdout } = spawnSync(command, words, { cwd: folder, encoding: "utf8" });

      await playground.open(id);
      await playground.set("Seed", SEED);
      await playground.run(id === "deadlock" ? "Deadlock" : "Finished");
      const lines = await playground.log.locator(".line.stdout").allTextContents();
      expect(lines.map((line) => `${line}\n`).join("")).toBe(stdout);
    });
  }
});
