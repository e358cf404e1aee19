import { expect, test } from "./playground.ts";

const program = (statement: string, header = "stdio.h") => `#include <mpi.h>
#include <${header}>
int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    ${statement}
    return MPI_Finalize();
}
`;

test("compiles edits, in C and C++, with errors at their lines", async ({ playground, page }) => {
  await playground.open();
  await playground.write(program("missing = 1;"));
  await playground.run("did not compile");
  await expect(playground.panel).toContainText("undeclared identifier 'missing'");
  await expect(playground.panel.getByRole("button", { name: "line 5" })).toBeVisible();
  await expect(page.locator(".cm-lintRange-error")).toHaveText("missing");

  await playground.write(program(`printf("edited %d\\n", 6 * 7);`));
  await playground.run();
  await expect(playground.log.getByText("edited 42")).toHaveCount(4);
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);

  await playground.write(program("MPI_Comm twin; MPI_Comm_dup(MPI_COMM_WORLD, &twin);"));
  await page.getByLabel("Check for mistakes").check();
  await playground.run("found 1 problem");
  await expect(playground.panel).toContainText("leak");
  await expect(page.locator(".cm-line:has(.cm-lintRange-warning)")).toContainText("MPI_Comm_dup");

  await page.getByLabel("Language").selectOption("C++");
  await playground.write(program(`auto say = [] { std::puts("a lambda"); }; say();`, "cstdio"));
  await playground.run();
  await expect(playground.log).toContainText("a lambda");
});

test.describe("without the compiler", () => {
  test.beforeEach(({ context }) => context.route(/\/assets\/worker-/, (route) => route.abort()));

  test("edits survive a reload, and Reset can be undone", async ({ playground, page }) => {
    await playground.open("ring");
    await playground.write("// mine");
    await playground.set("Ranks", 9);
    await page.reload();
    await expect(playground.editor).toHaveText("// mine");
    await expect(page.getByLabel("Ranks")).toHaveValue("9");

    await playground.press("Reset");
    await expect(playground.editor).toContainText("MPI_Init");
    await expect(page.getByLabel("Ranks")).toHaveValue("6");
    await playground.editor.press("ControlOrMeta+z");
    await expect(playground.editor).toHaveText("// mine");
  });

  test("a link leaves saved edits alone, even once edited", async ({ playground, page }) => {
    await playground.open("ring");
    await playground.write("// theirs: π");
    await playground.press("Share");
    await expect(playground.notice).toContainText("link");
    const link = await page.getByLabel("Share link").inputValue();
    await playground.write("// mine");

    await page.goto(link);
    await expect(playground.editor).toHaveText("// theirs: π");
    await playground.write("// theirs, changed");
    await expect(page).toHaveURL(/#own-/);
    await page.reload();
    await expect(playground.editor).toHaveText("// theirs, changed");
    await playground.open("ring");
    await expect(playground.editor).toHaveText("// mine");

    const messages = {
      [link.slice(0, -9)]: "broken",
      "#share=2.abc": "newer",
      "#gone": "no program",
    };
    for (const [address, message] of Object.entries(messages)) {
      await page.goto(address);
      await expect(playground.notice).toContainText(message);
      await expect(playground.editor).toHaveText("// mine");
    }
  });

  test("says so when storage is refused, and keeps the edit", async ({ playground, page }) => {
    await page.addInitScript(() => {
      Storage.prototype.setItem = () => {
        throw new DOMException("full", "QuotaExceededError");
      };
    });
    await playground.open();
    await playground.write("// mine");
    await expect(page.getByText("not saved")).toBeVisible();
    await playground.open("ring");
    await page.goBack();
    await expect(playground.editor).toHaveText("// mine");
  });
});

test("a link holds the settings, and runs nothing until asked", async ({ playground, page }) => {
  await playground.open();
  await playground.set("Ranks", 7);
  await playground.press("Share");
  await expect(playground.notice).toContainText("link");
  const link = await page.getByLabel("Share link").inputValue();
  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");

  let workers = 0;
  page.on("worker", () => workers++);
  await page.goto(link, { waitUntil: "networkidle" });
  await expect(playground.status).toContainText("Nothing runs until you press Run");
  expect(workers).toBe(0);
  await playground.run();
  await expect(playground.log).toContainText("Hello from rank 6 of 7");
});

test("opens source with a byte-order mark and CRLF, and refuses others", async ({ playground }) => {
  await playground.open();
  await playground.upload("mine.c", "\ufeffint a;\r\nint b;");
  await expect(playground.editor.locator(".cm-line")).toHaveText([/^int a;$/, /^int b;$/]);
  await playground.upload("photo.wasm", "not a module");
  await expect(playground.notice).toContainText("photo.wasm is not a WebAssembly module");
  await playground.upload("old.c", Buffer.from("// caf\xe9\n", "latin1"));
  await expect(playground.notice).toContainText("Save it as UTF-8");
  await expect(playground.editor).toContainText("int a;");

  playground.page.once("dialog", (dialog) => dialog.accept());
  await playground.press("Delete");
  await expect(playground.page.getByRole("option", { name: "mine.c" })).toHaveCount(0);
});
