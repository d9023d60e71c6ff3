/** Opens what the address names: `#example=NAME`, `#rule=ID`, `#rule=ID/good`, `#calculator` or a share link. */
import { checker } from "../checker/client";
import { dismissAll, notify } from "../ui/notices";
import { currentDraft, type Draft } from "./drafts";
import { examples, ruleExample } from "./examples";
import { decodeLink, LinkError } from "./link";
import { draftId, generation, liveDrafts, open, workspace } from "./store";
import { blankWorkspace, calculatorWorkspace, type Workspace } from "./workspace";

const FIRST_EXAMPLE = "azure";

interface Target {
  workspace: Workspace;
  about?: string;
}

function exampleTarget(name: string): Target {
  const example = examples.find((example) => example.name === name);
  if (!example) throw new LinkError(`There is no example named “${name.slice(0, 60)}”.`);
  return { workspace: example.workspace, about: example.readme };
}

async function ruleTarget(value: string): Promise<Target> {
  const [id = "", variant] = value.split("/");
  const rule = (await checker.rules()).find((rule) => rule.id === id);
  const workspace = rule && ruleExample(id, rule.doc, variant === "good" ? "good" : "bad");
  if (!rule || !workspace) throw new LinkError(`There is no example of a rule named “${id.slice(0, 60)}”.`);
  return { workspace, about: `# ${id}\n\n${rule.doc}` };
}

async function resolve(fragment: string): Promise<Target> {
  const [, key = "", value = ""] = /^([^=]*)=(.*)$/.exec(fragment) ?? [];
  if (fragment === "calculator") return { workspace: calculatorWorkspace() };
  if (key === "example") return exampleTarget(value);
  if (key === "rule") return ruleTarget(value);
  if (/^v\d+$/.test(key)) return { workspace: await decodeLink(key, value) };
  throw new LinkError("This link is not one that the playground knows.");
}

export function openDraft(draft: Draft): void {
  open(draft.workspace, { draftId: draft.id });
  if (draft.removed.length > 0) {
    notify({
      text: `Your work is back, without what may be secret (${draft.removed.slice(0, 3).join("; ")}${draft.removed.length > 3 ? "; and more" : ""}).`,
    });
  }
}

function openLeavingWork(target: Target): void {
  const id = draftId.value;
  const left = generation.value === 0 || id ? (liveDrafts.value.get(id ?? "") ?? currentDraft()) : undefined;
  dismissAll();
  open(target.workspace, target);
  if (left) {
    const action = { label: "Go back to it", run: () => openDraft(left) };
    notify({ text: "Your own work is kept, under Examples.", action });
  }
}

function openStart(): void {
  const draft = currentDraft();
  if (draft) {
    openDraft(liveDrafts.value.get(draft.id) ?? draft);
  } else {
    const target = exampleTarget(FIRST_EXAMPLE);
    open(target.workspace, target);
  }
}

async function follow(): Promise<void> {
  const { hash } = location;
  if (hash === "") return openStart();
  try {
    const target = await resolve(hash.slice(1));
    if (location.hash === hash) openLeavingWork(target);
  } catch (error) {
    history.replaceState(null, "", location.pathname + location.search);
    if (generation.value === 0) openStart();
    const reason = error instanceof LinkError ? error.message : "This link could not be opened.";
    notify({ tone: "error", text: `${reason} “${workspace.value.title}” stays open, unchanged.` });
  }
}

export function goTo(fragment: string): void {
  if (location.hash !== `#${fragment}`) history.pushState(null, "", `#${fragment}`);
  void follow();
}

export function openBlank(): void {
  history.pushState(null, "", location.pathname + location.search);
  openLeavingWork({ workspace: blankWorkspace() });
}

export function followAddress(): void {
  addEventListener("hashchange", follow);
  void follow();
}
