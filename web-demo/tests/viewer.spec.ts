import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repository, wasmpi } from "../build/guests/command.ts";
import { expect, test } from "./playground.ts";

test("the committed viewer is up to date", () => {
  const options = { cwd: join(repository, "web-demo"), stdio: "pipe" } as const;
  expect(() => execFileSync("npm", ["run", "viewer", "--", "--check"], options)).not.toThrow();
});

test("the viewer shows a native run", async ({ playground, page, folder, antics }) => {
  await writeFile(join(folder, "native.wasm"), antics);
  await wasmpi(["run", "-n", "3", "--trace", "trace.html", "native.wasm", "talk", "5"], folder);
  const file = join(folder, "trace.html");

  await page.goto(pathToFileURL(file).href);
  await expect(playground.panel).toContainText(/15 messages in .* of real time/);
  await playground.stepUntil(/Rank 2 receives the message from rank 1/);
  await expect(page.getByRole("group", { name: "Rank 2" })).toContainText("antics.c:");
  await playground.expectAccessible();
  await playground.show("Matrix");
  await expect(page.locator(".matrix .cell")).toHaveCount(3);

  await writeFile(file, (await readFile(file, "utf8")).slice(0, -100));
  await page.reload();
  await expect(playground.notice).toContainText("cannot be read");
});
