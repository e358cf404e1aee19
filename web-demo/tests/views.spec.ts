import type { Page } from "@playwright/test";
import { expect, test } from "./playground.ts";

const caption = (page: Page) => page.locator(".timeline .caption");

/** Moves right along a height of the timeline, from 0 to 1, until the tip shows the text. */
async function pointAt(page: Page, height: number, text: string) {
  const box = (await page.getByRole("img", { name: "Timeline" }).boundingBox())!;
  const tip = page.locator(".tip:visible", { hasText: text });
  for (let x = box.x + 60; x < box.x + box.width; x += 8) {
    await page.mouse.move(x, box.y + box.height * height);
    if ((await tip.count()) > 0) return;
  }
  throw new Error(`nothing on the timeline says "${text}"`);
}

async function click(page: Page) {
  await page.mouse.down();
  await page.mouse.up();
}

test("a click on an arrow leads to its line, even after edits", async ({ playground, page }) => {
  await playground.open("ping-pong");
  await playground.run();
  await page.context().route(/\/assets\/worker-/, (route) => route.abort());
  await playground.editor.press("ControlOrMeta+Home");
  await page.keyboard.insertText("\n\n\n");
  await pointAt(page, 0.57, "rank 0 → rank 1");
  await click(page);
  await expect(page.locator(".cm-line.revealed")).toContainText("MPI_Send");
});

test("a collective opens up into its messages", async ({ playground, page }) => {
  await playground.open("broadcast-reduce");
  await playground.run();
  await expect(caption(page)).toHaveText(/^\S+\sµs of simulated time$/);
  await pointAt(page, 0.93, "MPI_Bcast");
  await click(page);
  await expect(caption(page)).toHaveText(/^7 messages/);
  await page.getByLabel("Open collectives").check();
  await expect(caption(page)).toHaveText(/^14 messages/);

  await playground.show("Matrix");
  await expect(page.locator(".matrix .cell")).toHaveCount(14);
  await page.getByLabel("Count collectives").uncheck();
  await expect(playground.panel).toContainText("No messages");
});

test("steps through an eager message and a rendezvous", async ({ playground, page }) => {
  await playground.open("eager-rendezvous");
  await playground.run();
  await playground.stepUntil(/The message from rank 0 reaches rank 1/);
  await expect(playground.queue(1, "Unexpected")).toHaveText([/from 0, 100\sB, tag 0$/]);
  await playground.stepUntil(/^Match/);
  await expect(playground.queue(1, "Unexpected")).toHaveText([/matched$/]);
  await playground.stepUntil(/announces/);
  await expect(playground.queue(1, "Unexpected")).toHaveText(["empty"]);
  await expect(page.locator(".cm-line[data-ranks='rank 0']")).toContainText("MPI_Send");
  await playground.stepUntil(/hears rank 1's answer/);
  await playground.stepUntil(/rendezvous is over/);
  await playground.press("Step back");
  await expect(playground.story).not.toContainText("rendezvous is over");

  await playground.set("Eager limit", 50);
  await playground.run();
  await playground.stepUntil(/announces a message \(100\sB/);
});

test("shows a cancel lose and win", async ({ playground, antics }) => {
  await playground.open("cancel");
  await playground.run();
  await playground.stepUntil(/posts a receive from 2/);
  await expect(playground.queue(0, "Posted")).toHaveCount(2);
  await playground.stepUntil(/cancel loses/);
  await expect(playground.queue(0, "Posted")).toHaveText([/^from 2, tag 0$/]);
  await playground.stepUntil(/cancel wins/);
  await expect(playground.queue(0, "Posted")).toHaveText([/cancelled$/]);

  await playground.openModule(antics, "cancel");
  await playground.run();
  await playground.stepUntil(/cancel wins: rank 0's message/);
  await expect(playground.queue(1, "Unexpected")).toHaveText([/tag 7 cancelled$/]);
});

test("draws a deadlock's cycle, with or without the checker", async ({ playground, page }) => {
  await playground.open("deadlock");
  await playground.set("Ranks", 3);
  for (const checks of [true, false]) {
    await page.getByLabel("Check for mistakes").setChecked(checks);
    await playground.run("Deadlock");
    const name = "rank 0 waits for rank 2 waits for rank 1 waits for rank 0";
    await expect(page.getByRole("img", { name })).toBeVisible();
    await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toContainText("MPI_Recv");
  }
});

test("plots simulated speed-up", async ({ playground, page }) => {
  await playground.open("scaling");
  await playground.show("Speed-up");
  await page.getByLabel("Most ranks").selectOption("8");
  await playground.press("Measure");
  await expect(playground.status).toHaveText("Measured 4 runs.");
  const plot = page.getByRole("img", { name: "Simulated speed-up" });
  await expect(plot.locator("circle")).toHaveCount(4);
  await expect(playground.panel.getByRole("row").last()).toHaveText(/^8.*[67]\.\d\d×/);
});

test("a slower network takes more simulated time", async ({ playground }) => {
  await playground.open("ping-pong");
  await playground.run(/in [\d.]+\sµs/);
  await playground.set("Latency", 1000);
  await playground.run(/in [\d.]+\sms/);
  await playground.set("Bandwidth", 0.001);
  await playground.set("Arguments", 1_000_000);
  await playground.run(/in [\d.]+\ss /);
});

test("zooms into 100,000 messages until each is drawn", async ({ playground, page, antics }) => {
  await playground.openModule(antics, "talk 25000");
  await playground.run();
  await expect(caption(page)).toHaveText(/^\d+ of 100,000 messages/);
  for (let times = 0; times < 10; times++)
    await page.getByRole("img", { name: "Timeline" }).press("+");
  await expect(caption(page)).toHaveText(/^\d+ messages in/);
});
