import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";

export { expect };

export const fragmentOf = (workspace) =>
  `v1=${deflateSync(JSON.stringify({ title: "Test", variables: {}, ...workspace })).toString("base64url")}`;

export const contentsOf = (link: string) =>
  inflateSync(Buffer.from(link.split("#v1=")[1], "base64url")).toString();

/** The page, as a user sees it. */
export class Playground {
  /** What was requested after the page had shown its first answer. */
  lateRequests: string[] = [];
  /** Set by a test that opens a rule's page, which fetches the one file that holds them all. */
  opensRulePages = false;
  private isLoaded = false;

  constructor(readonly page: Page) {
    page.on("request", (request) => {
      if (this.isLoaded && request.url().startsWith("http")) this.lateRequests.push(request.url());
    });
  }

  get map() {
    return this.page.getByRole("region", { name: "Address map" });
  }
  get inspector() {
    return this.page.getByRole("region", { name: "Selected range" });
  }
  get panel() {
    return this.page.getByRole("tabpanel");
  }
  get dialog() {
    return this.page.getByRole("dialog");
  }
  get messages() {
    return this.page.getByRole("region", { name: "Messages" });
  }
  get editor() {
    return this.page.locator(".cm-content");
  }
  get title() {
    return this.page.locator(".picker .clip");
  }
  get workspaces() {
    return this.page.getByRole("button", { name: /^Workspaces/ });
  }
  get openPath() {
    return this.page.locator(".file-name h2");
  }

  file = (name: string) => this.page.getByRole("treeitem", { name });
  button = (name: string | RegExp) => this.page.getByRole("button", { name, exact: true });
  tab = (name: string) => this.page.getByRole("tab", { name });
  finding = (rule: string) => this.panel.getByRole("article", { name: rule });
  block = (name: string) =>
    this.map.locator(".block").filter({ has: this.page.locator(`.name:text-is("${name}")`) });
  clipboard = () => this.page.evaluate(() => navigator.clipboard.readText());
  checked = () => expect(this.page.locator("main")).toHaveAttribute("data-checked", "true");
  saved = () => expect(this.page.locator(".assurance")).toHaveText(/^\s*Saved/);

  async open(fragment = "") {
    await this.load(() => this.page.goto(`${process.env.PLAYGROUND_URL}${fragment && `#${fragment}`}`));
  }

  async openManifest(text: string) {
    await this.open(fragmentOf({ files: [{ path: "cluster.yaml", kind: "manifest", text }] }));
  }

  async reload() {
    await this.load(() => this.page.reload());
  }

  private async load(navigate) {
    this.isLoaded = false;
    await navigate();
    await this.checked();
    await this.page.evaluate(() => document.fonts.ready);
    this.isLoaded = true;
  }

  /** As if it were pasted into the address bar of the open page. */
  async follow(fragment: string) {
    await this.page.evaluate((fragment) => location.assign(`#${fragment}`), fragment);
  }

  async openExample(name: string) {
    const readme = readFileSync(new URL(`../../../examples/${name}/README.md`, import.meta.url), "utf8");
    await this.follow(`example=${name}`);
    await expect(this.title).toHaveText(readme.split("\n")[0].slice(2));
    await this.checked();
  }

  /** The severity, rule and first place of each finding, sorted. */
  async findings() {
    await this.checked();
    const cards = this.panel.locator("article.error, article.warning");
    const described = await cards.evaluateAll((cards) =>
      cards.map((card) => `${card.ariaLabel} ${card.querySelector(".position").textContent}`),
    );
    return described.sort();
  }

  async choose(item: "Open files" | "Open a folder", paths) {
    await this.button("Open").click();
    const choosing = this.page.waitForEvent("filechooser");
    await this.button(item).click();
    await (await choosing).setFiles(paths);
  }

  /** A script cannot make up a dropped folder, so the browser is told to drop one from the disk. */
  async dropFolder(path: string) {
    const browser = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await browser.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
    }
  }

  async paste(text: string) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.editor.evaluate((editor, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      editor.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
    await this.checked();
  }

  async drop(files: Record<string, string>) {
    await this.editor.evaluate((editor, files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
      editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }

  /** The whole of the open file, of which the editor draws only a part. */
  async text() {
    await this.page.locator("#source .foot").getByRole("button", { name: /^Cop/ }).click();
    return this.clipboard();
  }

  async selectedText() {
    await expect(this.editor).toBeFocused();
    return this.page.evaluate(() => getSelection().toString());
  }

  async share(extent?: "Whole files") {
    await this.button("Share").click();
    if (extent) await this.tab(extent).click();
    return this.dialog.getByLabel("Link", { exact: true }).inputValue();
  }
}

/** Every test also shows that the page throws nothing, and asks for nothing once it has loaded. */
export const test = base.extend<{ app: Playground }>({
  app: async ({ page }, use) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const app = new Playground(page);
    await use(app);
    expect(errors).toEqual([]);
    const unhashed = app.lateRequests.map((url) => url.replace(/-[\w-]{8}\.js$/, ".js"));
    const rulePages = `${process.env.PLAYGROUND_URL}assets/rules.js`;
    expect(unhashed).toEqual(app.opensRulePages ? [rulePages] : []);
  },
});
