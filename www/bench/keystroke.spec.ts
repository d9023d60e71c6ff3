// What a person typing in the page waits for: from a key to the frame that shows its findings.

import type { Page } from "@playwright/test";
import { plainFleet } from "../../npm/bench/fleets";
import { folderOf } from "../tests/page/folders";
import { expect, test } from "../tests/page/playground";

const WARM_UP = 10;
const ROUNDS = 40;
/** Milliseconds between an answer and the next key. Saving goes on meanwhile. */
const PACE = 100;

/** Runs in the page, and ends once the next key has been answered and drawn. */
function nextAnswer(main: HTMLElement): { time: Promise<number> } {
  let pressedAt = 0;
  addEventListener("keydown", ({ timeStamp }) => (pressedAt = timeStamp), { once: true, capture: true });
  const time = new Promise<number>((resolve) => {
    const observer = new MutationObserver(() => {
      if (main.dataset.checked !== "true") return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressedAt)));
    });
    observer.observe(main, { attributeFilter: ["data-checked"] });
  });
  return { time };
}

/** Types a 9 after the first `10.` that follows `sign`, and takes it out again, over and over. */
async function typeAfter(page: Page, text: string, sign: string): Promise<string> {
  const before = text.slice(0, text.indexOf("10.", text.indexOf(sign)) + "10.".length).split("\n");
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+Home");
  for (const _ of before.slice(1)) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  const line = text.split("\n")[before.length - 1] ?? "";
  for (const _ of line.slice(before.at(-1)?.length)) await page.keyboard.press("ArrowLeft");

  const times: number[] = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const isMistake = round % 2 === 0;
    const answer = await page.locator("main").evaluateHandle(nextAnswer);
    await page.keyboard.press(isMistake ? "9" : "Backspace");
    times.push(await answer.evaluate(({ time }) => time));
    await expect(page.locator(".summary")).toHaveText(isMistake ? /^[1-9]/ : /^0 errors/);
    await page.waitForTimeout(PACE);
  }
  const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
  return `${[0.5, 0.9].map((share) => sorted[ROUNDS * share]?.toFixed(0)).join(", ")} ms`;
}

test.beforeAll(() => console.log("| Clusters | In a subnet's range: median, p90 | In a network's range |"));

for (const clusters of [10, 1000]) {
  test(`typing among ${clusters} clusters`, async ({ app, page }) => {
    test.setTimeout(600_000);
    const { files, edited } = plainFleet(clusters);
    const text = files.get(edited) ?? "";
    await app.open();
    await app.dropFolder(folderOf(Object.fromEntries(files)));
    await expect(page.locator("button.fleet-row")).toHaveCount(clusters, { timeout: 60_000 });
    await expect(app.openPath).toHaveText(edited);
    console.log(
      `| ${clusters} | ${await typeAfter(page, text, "role: node")} | ${await typeAfter(page, text, "vnet:")} |`,
    );
  });
}
