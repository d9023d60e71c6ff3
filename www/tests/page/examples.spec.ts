import { readdirSync } from "node:fs";
import { providers, rules } from "netfit";
import { expect, Playground, test } from "./playground";

const folder = new URL("../../../examples/", import.meta.url);
const names = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name);

test("every example opens, with a finding and a map", async ({ app, page }) => {
  expect(names).toEqual(expect.arrayContaining(providers()));
  await app.open();
  await app.workspaces.click();
  await expect(app.dialog.locator("[data-example]")).toHaveCount(names.length);
  await app.dialog.locator("[data-example=azure-existing-vnet]").click();
  await expect(app.file("inventory.json")).toBeVisible();
  await app.button("Read on").click();
  await expect(app.dialog).toContainText("az network vnet");
  await page.keyboard.press("Escape");

  for (const name of names) {
    await app.openExample(name);
    await expect(app.panel.locator("article.error, article.warning").first(), name).toBeVisible();
    await expect(app.map.locator(".block").first(), name).toBeVisible();
  }
});

test("whoever opens the link to an example gets the sender's findings", async ({ app, page }) => {
  await app.open();
  const verdicts = () => app.panel.locator("article .heading, article .message").allTextContents();
  for (const name of names) {
    await app.openExample(name);
    const sent = await verdicts();
    const link = await app.share();
    await expect(app.dialog.getByRole("alert"), name).toHaveCount(0);
    await page.keyboard.press("Escape");
    await app.follow(link.split("#")[1]);
    await expect(app.panel).not.toContainText("About this example");
    await app.checked();
    expect(await verdicts(), name).toEqual(sent);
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

test("the rule pages are downloaded when they are first asked for", async ({ app, page }) => {
  app.opensRulePages = true;
  const phrase = rules()
    .find(({ id }) => id === "host-bits")
    .summary.slice(0, 30);
  const bodies = [];
  page.on("response", (response) => bodies.push(response.body()));
  const haveThem = async () => (await Promise.all(bodies)).some((body) => body.includes(phrase));
  await app.open();
  await expect(page.locator("main")).toHaveAttribute("data-checked", "true");
  expect((await Promise.all(bodies)).some((body) => body.includes("\0asm"))).toBe(true);
  expect(await haveThem()).toBe(false);
  await app.button("Rules").click();
  await expect(page.getByRole("dialog")).toContainText("host-bits");
  expect(await haveThem()).toBe(true);
});

test("says so if the rule pages do not load", async ({ page, context }) => {
  await context.route("**/rules-*.js", (route) => route.abort());
  const app = new Playground(page);
  await app.open();
  await app.button("Rules").click();
  await expect(page.getByRole("dialog")).toContainText("The rule pages could not be loaded");
});
