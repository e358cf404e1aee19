import { expect, test } from "./playground.ts";

test("runs a dropped module, with quoted arguments", async ({ playground, page, antics }) => {
  await playground.open();
  const dataTransfer = await page.evaluateHandle((base64) => {
    const transfer = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    transfer.items.add(new File([bytes], "antics.wasm"));
    return transfer;
  }, antics.toString("base64"));
  await playground.editor.dispatchEvent("drop", { dataTransfer });
  await expect(playground.editor).toBeHidden();
  await playground.set("Ranks", 2);
  await playground.set("Arguments", `echo "a b" c`);
  await playground.run();
  await page.getByRole("radio", { name: "By rank" }).check();
  const lines = ["0 says [a b]", "0 says [c]", "1 says [a b]", "1 says [c]"];
  await expect(playground.log.locator(".line")).toHaveText(lines);
});

test("markup from a guest stays text", async ({ playground, page, antics }) => {
  const markup = "<img src=x class=injected>";
  await playground.open();
  await playground.upload(`${markup}.wasm`, antics);
  await expect(page.getByRole("region", { name: "Program" })).toContainText(markup);
  await playground.set("Arguments", `echo '${markup}'`);
  await playground.run();
  await expect(playground.log).toContainText(`0 says [${markup}]`);
  await expect(page.locator(".injected")).toHaveCount(0);
});

for (const [name, args] of [
  ["an endless loop", "spin"],
  ["a flood of output", "shout"],
  ["a flood of messages", "talk -1"],
] as const) {
  test(`Stop ends ${name}`, async ({ playground, page, antics }) => {
    await playground.openModule(antics, args);
    const started = page.waitForEvent("worker");
    await playground.press("Run");
    const closed = (await started).waitForEvent("close");
    if (args === "shout") await expect(page.getByText("more than the page keeps")).toBeVisible();
    else await page.waitForTimeout(1500);
    await expect(playground.status).toContainText("Running");
    await playground.press("Stop");
    await expect(playground.status).toContainText("Stopped");
    await closed;
    expect(await playground.log.locator(".line").count()).toBeLessThanOrEqual(1000);

    await playground.set("Arguments", "echo again");
    await playground.run();
    await expect(playground.log).toContainText("3 says [again]");
  });
}

test("explains a trap, and a module that is cut short", async ({ playground, antics }) => {
  await playground.openModule(antics, "trap");
  await playground.run("Failed with status 134");
  await expect(playground.panel).toContainText("rank 1");
  await playground.upload("cut.wasm", antics.subarray(0, 500));
  await expect(playground.status).toHaveText("Ready.");
  await playground.run("Cannot run cut.wasm");
});

test("runs 100 ranks, and refuses more", async ({ playground, page }) => {
  await playground.open();
  await playground.set("Ranks", 101);
  await playground.press("Run");
  await expect(page.locator("input:invalid")).toHaveAttribute("name", "ranks");
  await expect(playground.status).toHaveText("Ready.");
  await playground.set("Ranks", 100);
  await playground.run();
  await expect(playground.log.locator(".line")).toHaveCount(100);
});

test("a browser without JSPI is told which versions work", async ({ playground, page }) => {
  await page.addInitScript(() => Reflect.deleteProperty(WebAssembly, "Suspending"));
  await playground.open();
  await expect(page.getByText("Firefox 153")).toBeVisible();
  await expect(page.getByRole("button", { name: "Run" })).toBeDisabled();
});
