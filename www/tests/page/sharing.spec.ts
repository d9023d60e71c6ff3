import { readFileSync } from "node:fs";
import { azure, CANARY, secret, variable } from "./manifests";
import { contentsOf, expect, fragmentOf, test } from "./playground";

/** Made by the first release. It has to open in every later one: never regenerate it. */
const FROZEN_V1 =
  "v1=eJxNUc1O3DAQfhXrK0cTdldL1VriAlWPbSUkOBAOs8kErDh2ZE-ydKM8UJ-jL1Y50UKvM998fzNBrDiGwfcYTuyh0VjHCeZpQk_yCgMqflPnoNFaX8OgI28bTgIN4TfJiN4-cEw2eKMqNyThWLxdtl9SYcPVuD2w0K70-dyou3Vf-o6FahIyavLUsVHsull9Un__lD71XJnSqzPbD5ZjiO0yUqoPdTJqqmwdb12o2mTUU4mL6dfPb_dziee59Jj1u3_P0lgpJPwfogq-sS8fEcbVv7pR23z9rDFStHRYupiQqWGw3RS7_b7YFJur7WfMGr0j7zlmSBfq3GMaDp4lQaOPYbR1XoJOQ2Ro0BhsVs8-mPs7xxRhJA6scbTyav0q8nWR2O2hEcNx_UYuCQZHPkAj2RMv0M3i9VzTCqnwPnk8k0LDhzqHwTU06oHcvVDVwjTkEs_zP1O-qmo";

test("a link from the first release opens", async ({ app }) => {
  await app.open(FROZEN_V1);
  await expect(app.editor).toContainText("{name: elm} # é");
  await expect(app.file("netfit.toml")).toBeVisible();
  await expect(app.map.locator(".block.role-pods")).toContainText("10.244.0.0/16");
  await expect(app.block("web")).toContainText("10.9.0.0/25 proposed 123 usable");
});

test("no secret reaches a link or a later visit, and the user is told", async ({ app, page }) => {
  await app.openManifest("");
  await app.paste(`${azure({ workers: `"${variable("NODE_CIDR")}"` })}${secret}# ${variable("API_TOKEN")}\n`);
  await app.drop({
    "servers.json": `{"name": "visible-name", "user_data": "${CANARY}", "sharedKey": "${CANARY}"}`,
    "settings.yaml": `AZURE_CLIENT_SECRET: ${CANARY}\n`,
    "netfit.toml": `[variables]\nCLIENT_SECRET = "${CANARY}"\n`,
  });
  await expect(app.file("netfit.toml")).toBeVisible();
  await app.file("servers.json").click();
  expect(contentsOf(await app.share("Whole files"))).not.toContain(CANARY);
  await expect(app.dialog).toContainText("servers.json: sharedKey");
  await app.dialog.getByLabel("Include inventories").uncheck();
  await expect(app.dialog.locator("summary")).toHaveText(["cluster.yaml", "settings.yaml", "netfit.toml"]);
  await page.keyboard.press("Escape");
  await app.button("Close this file").click();

  await app.tab("Variables").click();
  await app.panel.getByLabel("NODE_CIDR").fill("10.7.0.0/24");
  await app.panel.getByLabel("ONLY_IN_SECRET").fill(CANARY);
  const link = await app.share("Whole files");
  await expect(app.dialog).toContainText("Secrets were removed");
  await expect(app.dialog).toContainText("ONLY_IN_SECRET");
  await app.button("Copy link").click();
  expect(await app.clipboard()).toBe(link);
  expect(contentsOf(link)).not.toContain(CANARY);

  await app.saved();
  const stored = await page.evaluate(() => JSON.stringify(localStorage));
  expect(stored).toContain("fir-vnet");
  expect(stored).not.toContain(CANARY);
  await page.evaluate(() => sessionStorage.clear());
  await app.reload();
  await expect(app.messages).toContainText("without its secrets");

  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank").then(() => app.open(link.split("#")[1]));
  await expect(app.block("workers")).toContainText("10.7.0.0/24");
});

test("each secret name is left out of a link and of storage, and nothing else is", async ({ app, page }) => {
  const list = new URL("../../../tests/support/secret-names.txt", import.meta.url);
  const names = readFileSync(list, "utf8").trim().split("\n");
  const documents = names.flatMap((name) => [
    `${name}: ${CANARY}`,
    `env: [{name: ${name}, value: ${CANARY}}]`,
    `args: [--${name}=${CANARY}]`,
    `args: [--${name}, ${CANARY}]`,
    `a: ${variable(`${name.replace(/\W/g, "_")}:=${CANARY}`)}`,
  ]);
  const kept = `# data: the subnet\n${azure({ workers: `"${variable("SECRETS_VNET_CIDR")}"` })}`;
  const assignments = names.map((name) => `"${name}" = "${CANARY}"\n`);
  const config = '# Ours.\n[variables]\nSECRETS_VNET_CIDR = "10.7.0.0/24"\n';
  await app.openManifest(kept);
  await app.drop({
    "names.yaml": documents.join("\n---\n"),
    "names.json": names.map((name) => JSON.stringify({ [name]: CANARY })).join("\n"),
    "netfit.toml": `${config}# OLD_TOKEN = "${CANARY}"\n${assignments.join("")}`,
  });
  await expect(app.file("netfit.toml")).toBeVisible();
  const shared = contentsOf(await app.share("Whole files"));
  await app.saved();
  const stored = await page.evaluate(() => Object.values(localStorage).join());
  for (const text of [shared, stored]) {
    expect(text).not.toContain(CANARY);
    expect(text).toContain(JSON.stringify(kept));
    expect(text).toContain(JSON.stringify(config).slice(0, -1));
  }
});

test("a broken link gets a message, and the user's text stays", async ({ app, page }) => {
  app.opensRulePages = true;
  await app.open();
  await app.paste("# mine\n");
  await app.saved();
  const broken = {
    [FROZEN_V1.slice(0, -9)]: "is damaged",
    "v2=abc": "newer release",
    [fragmentOf({ files: [{ path: 7 }] })]: "is damaged",
    [fragmentOf({ padding: "x".repeat(20_000_000) })]: "more than the limit of 4 MiB",
    "example=nope": "no example named “nope”",
    "rule=nope": "no example of a rule",
    "%%%": "not one that the playground knows",
  };
  for (const [fragment, message] of Object.entries(broken)) {
    await app.follow(fragment);
    await expect(app.messages.getByRole("alert")).toContainText(message);
    await expect(app.editor).toHaveText("# mine");
    await app.button("Dismiss").click();
  }
  await page.goto("about:blank");
  await app.open("v1=!");
  await expect(app.messages).toContainText("is damaged");
  await expect(app.editor).toHaveText("# mine");
});

test("a link opens with the end of a sentence after it", async ({ app }) => {
  await app.open(`${FROZEN_V1}).`);
  await expect(app.editor).toContainText("name: elm");
  await app.follow("example=aws.");
  await expect(app.editor).toContainText("AWSCluster");
});

test("a link holds only what netfit reads, unless whole files are chosen", async ({ app }) => {
  await app.openManifest(
    `# ${CANARY}\n${azure().replace("{name: fir}", `{name: fir, labels: {note: ${CANARY}}}`)}`,
  );
  await app.drop({
    "netfit.toml": `# ${CANARY}\n[rules]\nhost-bits = "off"\n[variables]\nNOTE = "${CANARY}"\n`,
  });
  await expect(app.file("netfit.toml")).toBeVisible();
  const fields = contentsOf(await app.share());
  expect(fields).not.toContain(CANARY);
  expect(fields).toMatch(/10\.0\.1\.0\/24.*host-bits/);

  await app.tab("Whole files").click();
  await app.dialog.getByText("cluster.yaml", { exact: true }).click();
  await expect(app.dialog.locator("details[open] pre")).toContainText(`note: ${CANARY}`);
  expect(contentsOf(await app.dialog.getByLabel("Link", { exact: true }).inputValue())).toContain(CANARY);
  await app.page.keyboard.press("Escape");

  await app.drop({ "broken.yaml": "kind: Cluster\n a: [" });
  await expect(app.finding("malformed-yaml")).toBeVisible();
  await app.share();
  await expect(app.dialog.getByRole("alert")).toContainText(/findings will differ.*broken\.yaml/);
});
