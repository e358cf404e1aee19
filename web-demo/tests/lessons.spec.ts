import { gzipSync } from "node:zlib";
import { catalog } from "../src/lessons/catalog.ts";
import { expect, test } from "./playground.ts";

test("every lesson runs, and Next leads through them", async ({ playground, page }) => {
  await playground.open();
  for (const [index, { id, title }] of catalog.entries()) {
    await test.step(title, async () => {
      if (index > 0) await playground.press("Next lesson");
      await expect(page.getByRole("region", { name: title })).toContainText("Try it");
      await playground.run(id === "deadlock" ? "Deadlock" : "Finished");
      if (id === "deadlock") return;
      await expect(playground.log).not.toHaveText("");
      await expect(page.getByRole("img", { name: "Timeline" })).toBeVisible();
    });
  }
});

test("the first lesson needs at most 1.5 MB", async ({ playground, context, request }) => {
  const urls = new Set<string>();
  context.on("request", (asked) => urls.add(asked.url()));
  await playground.open();
  await playground.run();
  await expect(playground.log).toContainText("Hello from rank 3 of 4");
  expect([...urls].join()).toContain("engine");
  let bytes = 0;
  for (const url of urls) bytes += gzipSync(await (await request.get(url)).body()).length;
  console.log(`the first lesson takes ${bytes} bytes with gzip`);
  expect(bytes).toBeLessThanOrEqual(1_500_000);
});
