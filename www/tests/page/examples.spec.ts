import { readdirSync, readFileSync } from "node:fs";
import { providers, rules } from "netfit";
import { expect, test } from "./playground";

const folder = new URL("../../../examples/", import.meta.url);
const names = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

test("every example opens, with a finding, and a map if it has a cluster", async ({ app, page }) => {
  expect(names).toEqual(expect.arrayContaining(providers()));
  await app.open();
  await page.getByRole("button", { name: /^Examples/ }).click();
  await expect(app.dialog.locator("[data-example]")).toHaveCount(names.length);
  await app.dialog.locator("[data-example=azure-existing-vnet]").click();
  await expect(app.tab("inventory.json")).toBeVisible();
  await app.button("Read on").click();
  await expect(app.dialog).toContainText("az network vnet");
  await page.keyboard.press("Escape");

  for (const name of names) {
    const title = readFileSync(new URL(`${name}/README.md`, folder), "utf8")
      .split("\n")[0]
      .slice(2);
    await app.follow(`example=${name}`);
    await expect(page.locator(".picker"), name).toContainText(title);
    await expect(app.panel.locator("article.error, article.warning").first(), name).toBeVisible();
    const hasCluster = !(await app.panel.getByRole("status").textContent()).endsWith(" 0 clusters");
    await expect(app.map.locator(hasCluster ? ".block" : ".empty").first(), name).toBeVisible();
  }
});

test("every rule's link opens an example that breaks the rule", async ({ app, page }) => {
  await app.open("rule=host-bits");
  await expect(app.finding("host-bits")).toBeVisible();
  const ids = rules().map(({ id }) => id);
  // One trip into the page, since there are many rules.
  const silent = await page.evaluate(async (ids) => {
    const shows = (selector) => document.querySelector(selector) !== null;
    const isOpen = (id) => document.querySelector(".picker .clip").textContent === id;
    const silent = [];
    for (const id of ids) {
      location.hash = `rule=${id}`;
      while (!shows(".notice.error") && !(isOpen(id) && shows("main[data-checked=true]")))
        await new Promise(requestAnimationFrame);
      if (!isOpen(id) || !shows(`article[aria-label$=" ${id}"]`)) silent.push(id);
      document.querySelector(".notice.error button")?.click();
      await new Promise(requestAnimationFrame);
    }
    return silent;
  }, ids);
  expect(silent).toEqual([]);
});
