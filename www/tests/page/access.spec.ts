import AxeBuilder from "@axe-core/playwright";
import { azure, variable } from "./manifests";
import { expect, test } from "./playground";

async function expectAccessible(page, part = "html") {
  const { violations } = await new AxeBuilder({ page }).include(part).setLegacyMode().analyze();
  const found = violations.map(
    ({ id, nodes }) => `${id}: ${nodes.map((node) => node.html + node.failureSummary)}`,
  );
  expect(found).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    app.opensRulePages = true;
    await page.emulateMedia({ colorScheme });
    await app.openManifest(azure({ pods: "10.0.0.0/16", workers: "172.16.0.0/24", replicas: variable("N") }));
    await expect(page.locator("html")).toHaveAttribute("data-theme", colorScheme);
    await app.block("control").getByRole("button").click();
    await expectAccessible(page);
    for (const tab of ["Planner", "Ownership", "Variables"]) {
      await app.tab(tab).click();
      await expectAccessible(page, "#tools");
    }
    await app.drop({ "oak.yaml": azure({ name: "oak" }) });
    await app.map.getByLabel("Cluster").selectOption("All 2 clusters");
    await app.map.getByLabel("Look up").fill("10.0.0.5");
    await expectAccessible(page, "main");
    await app.tab("Table").click();
    await expect(app.map.getByRole("table")).toBeVisible();
    await expectAccessible(page, "#map");
    await app.tab("Planner").click();
    for (const name of ["Insert", /^Workspaces/, "Rules", "Share"]) {
      await app.button(name).click();
      await expect(app.dialog).not.toContainText(/(edits|link)…/);
      await expectAccessible(page, "dialog");
      await page.keyboard.press("Escape");
    }
  });
}

test("the chosen theme outlasts a reload", async ({ app, page }) => {
  await app.open();
  await app.button("Dark theme").click();
  await app.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(11, 13, 18)");
});

test("the keyboard alone reaches the map, a fix and the planner", async ({ app, page }) => {
  await app.open();
  const tabTo = async (target) => {
    for (let presses = 0; presses < 40; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await tabTo(app.editor);
  await tabTo(app.block("nodes").getByRole("button"));
  await page.keyboard.press("Enter");
  await expect(app.inspector).toContainText("10.1.0.0/16");
  await tabTo(app.panel.locator(".fix button").first());
  await page.keyboard.press("Enter");
  await expect(app.panel).toContainText("The network fits");
  await expect(app.tab("Findings")).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(app.panel.getByLabel("Within")).toBeVisible();
});

test("the header fits a window of any width", async ({ app, page }) => {
  await app.open("example=ibmcloud-existing-dhcp-server");
  for (const width of [320, 799, 800, 900, 1000, 1179, 1180, 1200]) {
    await page.setViewportSize({ width, height: 800 });
    await expect(app.button("Share"), `${width}`).toBeInViewport({ ratio: 1 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("nothing is wider than the screen, and a finding leads to its source", async ({ app, page }) => {
    await app.open();
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    await expect(app.block("control-plane")).toBeInViewport();
    expect(await width()).toBe(360);
    await expectAccessible(page);
    await app.button("Findings and tools").tap();
    await app.panel.locator(".places button").first().tap();
    await expect(page.locator(".cm-lintRange-error").first()).toBeInViewport();
    await app.tab("Planner").tap();
    await expect(app.block("apps")).toBeAttached();
    expect(await width()).toBe(360);
  });
});
