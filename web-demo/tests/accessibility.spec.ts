import { expect, test } from "./playground.ts";

for (const [colorScheme, width] of [
  ["light", 1366],
  ["dark", 390],
] as const) {
  test(`axe finds nothing in any view: ${colorScheme}, ${width} wide`, async ({
    playground,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const inspect = async () => {
      await playground.expectAccessible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await playground.open("wildcards");
    await playground.run();
    await playground.stepUntil(/^Match/);
    await inspect();
    await playground.show("Matrix");
    await page.getByRole("radio", { name: "By rank" }).check();
    await playground.press("Share");
    await inspect();
    await playground.show("Speed-up");
    await page.getByLabel("Most ranks").selectOption("8");
    await playground.press("Measure");
    await expect(playground.status).toContainText("Measured");
    await inspect();
    await playground.open("deadlock");
    await playground.run("Deadlock");
    await inspect();
  });
}

test("works by keyboard alone", async ({ playground, page }) => {
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press("Tab");
      if ((await page.locator(`${selector}:focus`).count()) > 0) return;
    }
    throw new Error(`Tab never reaches ${selector}`);
  };
  await playground.open("ring");
  await tabTo(".cm-content");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(playground.status).toContainText("Finished");
  await expect(page.getByRole("button", { name: "Reset" })).toBeHidden();

  await page.keyboard.press("Escape");
  await tabTo("canvas");
  const whole = await page.locator(".timeline .caption").innerText();
  await page.keyboard.press("+");
  await expect(page.locator(".timeline .caption")).not.toHaveText(whole);
  await tabTo("[type=range]");
  await page.keyboard.press("ArrowRight");
  await expect(page.locator(".cm-line.revealed")).toContainText("MPI_");
  await tabTo("[role=log]");
  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Matrix", selected: true })).toBeFocused();
});
