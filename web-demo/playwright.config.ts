import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const port = Number(process.env.PLAYGROUND_PORT ?? 4183);

/** Without one, Playwright uses the browser that it has installed itself. */
const chromium = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find((path) => existsSync(path));

export default defineConfig({
  testDir: "tests",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: {
    // Not the root, since the site must work from any folder.
    baseURL: `http://localhost:${port}/some/folder/`,
    viewport: { width: 1366, height: 800 },
    launchOptions: { executablePath: chromium, args: ["--disable-quic"] },
  },
  webServer: {
    command: `npm start -- --port ${port} --strictPort --base /some/folder/`,
    port,
  },
});
