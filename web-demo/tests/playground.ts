// The page as its user handles it. Every test also fails on a script error or a foreign request.

import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect } from "@playwright/test";
import type { Locator, Page } from "@playwright/test";
import { wasmpi } from "../build/guests/command.ts";

export class Playground {
  readonly status: Locator;
  readonly log: Locator;
  readonly editor: Locator;
  readonly panel: Locator;
  readonly notice: Locator;
  readonly story: Locator;

  constructor(readonly page: Page) {
    this.status = page.getByRole("status");
    this.log = page.getByRole("log");
    this.editor = page.getByRole("textbox", { name: "Source code" });
    this.panel = page.getByRole("tabpanel");
    this.notice = page.getByRole("alert");
    this.story = page.locator(".story");
  }

  async open(id = ""): Promise<void> {
    await this.page.goto(id ? `#${id}` : "./");
    await expect(this.status).toHaveText("Ready.");
  }

  press(name: string): Promise<void> {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  show(name: string): Promise<void> {
    return this.page.getByRole("tab", { name }).click();
  }

  set(label: string, value: string | number): Promise<void> {
    return this.page.getByRole("form").getByLabel(label).fill(String(value));
  }

  async run(outcome: string | RegExp = "Finished"): Promise<void> {
    await this.press("Run");
    await expect(this.page.getByRole("button", { name: "Stop" })).toBeDisabled({ timeout: 90_000 });
    await expect(this.status).toContainText(outcome);
  }

  async write(source: string): Promise<void> {
    await this.editor.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
  }

  upload(name: string, contents: Buffer | string): Promise<void> {
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) };
    return this.page.locator("input[type=file]").setInputFiles(file);
  }

  async openModule(module: Buffer, args: string): Promise<void> {
    await this.open();
    await this.upload("antics.wasm", module);
    await expect(this.editor).toBeHidden();
    await this.set("Arguments", args);
  }

  async stepUntil(sentence: RegExp): Promise<void> {
    for (let told = ""; !sentence.test(told); told = await this.story.innerText()) {
      expect(told, `no step says ${sentence}`).not.toBe("The trace ends.");
      await this.page.getByRole("slider", { name: "Step" }).press("ArrowRight");
    }
  }

  queue(rank: number, name: "Posted" | "Unexpected"): Locator {
    const card = this.page.getByRole("group", { name: `Rank ${rank}`, exact: true });
    return card.getByRole("list", { name }).getByRole("listitem");
  }

  async expectAccessible(): Promise<void> {
    const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`);
    expect(found).toEqual([]);
  }
}

export const test = base.extend<{ playground: Playground }, { folder: string; antics: Buffer }>({
  playground: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    context.on("request", (request) => {
      const url = request.url();
      if (url.startsWith("http") && !url.startsWith(baseURL!)) faults.push(`fetched ${url}`);
    });
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
  folder: [
    async ({}, use) => {
      const folder = await mkdtemp(join(tmpdir(), "playground-"));
      await use(folder);
      await rm(folder, { recursive: true });
    },
    { scope: "worker" },
  ],
  /** programs/antics.c, built by the command into `folder`. */
  antics: [
    async ({ folder }, use) => {
      const source = resolve(import.meta.dirname, "programs/antics.c");
      await wasmpi(["cc", "-O2", "-g", source, "-o", "antics.wasm"], folder);
      await use(await readFile(join(folder, "antics.wasm")));
    },
    { scope: "worker" },
  ],
});

export { expect };
