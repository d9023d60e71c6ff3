import { readdirSync, readFileSync } from "node:fs";
import { providers, rules } from "netfit";
import { expect, test } from "./playground";

const folder = new URL("../../../examples/", import.meta.url);
const names = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

test("every example opens, with ranges on the map or something to say", async ({ app, page }) => {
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
    await expect(app.panel.getByRole("status"), name).toHaveText(/ in [1-9]\d* cluster/);
    await expect(app.map.locator(".block").first(), name).toBeVisible();
  }
});

test("every rule's link opens an example that breaks the rule", async ({ app, page }) => {
  const [first, ...rest] = rules();
  await app.open(`rule=${first.id}`);
  await expect(app.finding(first.id).first()).toBeVisible();
  for (const { id } of rest) {
    await app.follow(`rule=${id}`);
    await page
      .waitForFunction((id) => document.querySelector(`article[aria-label$=" ${id}"]`), id, {
        timeout: 15_000,
      })
      .catch(() => {
        throw new Error(`#rule=${id} shows no finding of that rule`);
      });
  }
});
