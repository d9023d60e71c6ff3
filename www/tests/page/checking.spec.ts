import { azure, variable } from "./manifests";
import { expect, test } from "./playground";

test("opens on a finding, which one click fixes and undo brings back", async ({ app, page }) => {
  await app.open();
  const finding = app.finding("subnet-outside-network");
  await expect(finding).toContainText("10.1.0.0/16");
  await expect(page.locator(".cm-lintRange-error").first()).toBeVisible();
  const before = await app.text();

  await finding.locator(".fix button").first().click();
  await expect(app.panel).toContainText("The network fits");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  expect((await app.text()).replace(/(?<=role: node\n) +cidrBlocks:\s.*?172\.16\..*?\n/s, "")).toBe(before);

  await app.editor.press("ControlOrMeta+z");
  await expect(finding).toBeVisible();
});

test("finds a mistake as it is typed, in a worker, and leads to each place", async ({ app, page }) => {
  await app.openManifest(azure());
  expect(page.workers()).toHaveLength(1);
  await expect(app.panel.getByRole("status")).toHaveText("0 errors, 0 warnings in 1 cluster");

  await app.block("workers").getByRole("button").click();
  await app.editor.focus();
  await page.keyboard.type("10.0.0.0/24");
  const places = app.finding("subnet-overlap").locator(".places button");
  await expect(places).toHaveCount(2);
  await app.checked();
  const selected = [];
  for (const place of await places.all()) {
    await place.click();
    selected.push(await app.selectedText());
  }
  expect(selected.sort()).toEqual(["10.0.0.0/24", "10.0.0.0/28"]);
});

test("underlines and fixes the right characters after an emoji, in a file with CRLF", async ({
  app,
  page,
}) => {
  await app.openManifest("");
  const text = azure().replace(
    /- name: workers.*?\]/s,
    '- {name: workers, id: "🙂🙂é", role: node, cidrBlocks: [10.0.1.7/24]}',
  );
  await app.drop({ "windows.yaml": `\ufeff${text.replaceAll("\n", "\r\n")}` });
  const underlined = page.locator(".cm-lintRange-error, .cm-lintRange-warning");
  await expect(underlined).toHaveText("10.0.1.7/24");

  await expect(app.finding("host-bits")).toContainText("Changes a value that you wrote");
  await underlined.hover();
  await page.locator(".cm-diagnosticAction").first().click();
  await expect(underlined).toHaveCount(0);
  expect(await app.text()).toBe(text.replace("10.0.1.7", "10.0.1.0"));
});

test("keeps the last map while the text does not parse", async ({ app }) => {
  await app.openManifest(azure());
  await app.paste(azure().replace("[10.0.0.0/8]", '["10.0.0.0/8'));
  await expect(app.finding("malformed-yaml")).toBeVisible();
  await expect(app.map).toContainText("As last read");
  await expect(app.block("workers")).toBeVisible();
});

test("shows text that looks like HTML as text, everywhere", async ({ app, page }) => {
  const html = "<img src=x onerror=alert(1)>";
  await app.openManifest(azure({ pods: `"${html}"` }).replace("name: workers", `name: "${html}"`));
  await expect(app.finding("malformed-address")).toContainText(html);
  await app.block(html).getByRole("button").click();
  await expect(app.inspector).toContainText(html);
  await page.locator(".cm-lintRange-error").last().hover();
  await expect(page.locator(".cm-tooltip")).toContainText(html);
  await expect(page.locator("img[onerror]")).toHaveCount(0);

  await app.tab("Ownership").click();
  await expect(app.panel).toContainText(html);
  await app.drop({ [`${html}.yaml`]: "a: 1" });
  await expect(app.file(html)).toBeVisible();
  await app.share();
  await expect(app.dialog).toContainText(html);
  await expect(page.locator("img[onerror]")).toHaveCount(0);
});

test("asks for variables, and checks with their values", async ({ app }) => {
  await app.openManifest(azure({ workers: `"${variable("NODE_CIDR")}"`, replicas: variable("WORKERS:=3") }));
  await app.finding("unresolved-variable").getByRole("button", { name: "Fill in variables" }).click();
  await expect(app.block("workers")).toContainText("no known range");
  await expect(app.panel.getByLabel("WORKERS")).toHaveAttribute("placeholder", "3");

  await app.panel.getByLabel("NODE_CIDR").fill("10.0.2.0/26");
  await app.drop({ "prod.env": "export WORKERS=100\n" });
  await expect(app.panel.getByLabel("WORKERS")).toHaveAttribute("placeholder", "100");
  await expect(app.panel).toContainText("Given by prod.env");
  await expect(app.block("workers")).toContainText(/10\.0\.2\.0\/26 variable.*needs 10\d of 59/);
  await app.tab("Findings").click();
  await expect(app.finding("error subnet-capacity")).toBeVisible();
});

test("explains a finding's rule, and opens the rule's examples", async ({ app, page }) => {
  app.opensRulePages = true;
  await app.open();
  await app.button("subnet-outside-network").click();
  await expect(
    app.dialog.getByRole("article", { name: "subnet-outside-network" }).locator("pre").first(),
  ).toContainText("apiVersion");
  await app.dialog.getByLabel("Search rules").fill("host-bits");
  await app.button("Open the bad example").click();
  await expect(app.finding("host-bits")).toBeVisible();
  expect(page.url()).toMatch(/#rule=host-bits$/);
  await app.follow("rule=host-bits/good");
  await expect(app.panel).toContainText("0 errors, 0 warnings");
});

test("searches the rules' whole text, and has a page for an unchecked id", async ({ app }) => {
  app.opensRulePages = true;
  await app.openManifest(azure({ workers: `"${variable("NODES")}"` }));
  await app.button("unresolved-variable").click();
  await expect(app.dialog.getByRole("article")).toContainText("Fill it in under Variables");
  await app.dialog.getByLabel("Search rules").fill("NAT gateway");
  await expect(app.dialog.getByRole("button", { name: "aws-public-subnet-missing" })).toBeVisible();
  await expect(app.dialog.getByRole("button", { name: "host-bits" })).toHaveCount(0);
});
