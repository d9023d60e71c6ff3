/**
 * Opens what the address names: `#example=NAME`, `#rule=ID`, `#rule=ID/good`, `#calculator` or a share link.
 * The user's own work has no address, so its entry in the tab's history says which it is.
 */
import { computed } from "@preact/signals";
import { loadPages } from "../checker/pages";
import { dismissAll, notify } from "../ui/notices";
import { currentId, type Draft, markCurrent, storedDraft } from "./drafts";
import { examples, ruleExample } from "./examples";
import { decodeLink, LinkError } from "./link";
import { saveStateOf } from "./saving";
import { generation, type Opening, open, openWork, storedAs, tabWork, type Work, workspace } from "./store";
import { blankWorkspace, calculatorWorkspace, type Workspace } from "./workspace";

const FIRST_EXAMPLE = "example=azure";

/** What a sentence or a chat program leaves at the end of a link. */
const TRAILING_PUNCTUATION = /(?:[.,;:!?)\]}>*'"]|%22|%27|%3E)+$/i;

interface Visit {
  /** Of the user's work. */
  key?: string;
  id?: string;
  /** Of anything else that is shown without an address. */
  fragment?: string;
}

let lastVisit: Visit = {};

const bareAddress = () => location.pathname + location.search;

function exampleOpening(name: string): Opening {
  const example = examples.find((example) => example.name === name);
  if (!example) throw new LinkError(`There is no example named “${name.slice(0, 60)}”.`);
  return { workspace: example.workspace, about: example.readme };
}

async function ruleOpening(value: string): Promise<Opening> {
  const [id = "", variant] = value.split("/");
  const pages = await loadPages();
  if (!pages.answer) throw new LinkError(pages.problem);
  const rule = pages.answer.find((rule) => rule.id === id);
  const workspace = rule && ruleExample(id, rule.doc, variant === "good" ? "good" : "bad");
  if (!rule || !workspace) throw new LinkError(`There is no example of a rule named “${id.slice(0, 60)}”.`);
  return { workspace, about: `# ${id}\n\n${rule.doc}` };
}

async function resolve(fragment: string): Promise<Opening> {
  const [, key = "", value = ""] = /^([^=]*)=(.*)$/.exec(fragment) ?? [];
  if (fragment === "calculator") return { workspace: calculatorWorkspace() };
  if (fragment === "empty") return { workspace: blankWorkspace() };
  if (key === "example") return exampleOpening(value);
  if (key === "rule") return ruleOpening(value);
  if (/^v\d+$/.test(key)) return { workspace: await decodeLink(key, value) };
  throw new LinkError("This link is not one that the playground knows.");
}

/** This tab's own version comes first, since it is whole. */
function findWork({ key, id }: Visit): Work | Draft | undefined {
  const own = tabWork.peek().get(key ?? "") ?? [...tabWork.peek().values()].find((work) => work.id === id);
  return own ?? (id === undefined ? undefined : storedDraft(id));
}

function showWork(work: Work | Draft): void {
  dismissAll();
  const { workspace, id, revision, removed } = work;
  open("key" in work ? { workspace, key: work.key } : { workspace, origin: { id, revision } });
  if ("key" in work || removed.length === 0) return;
  const more = removed.length > 3 ? "; and more" : "";
  notify({ text: `Your work is back, without its secrets (${removed.slice(0, 3).join("; ")}${more}).` });
}

export function goToWork(work: Work | Draft): void {
  history.pushState(null, "", bareAddress());
  showWork(work);
}

const LEFT_BEHIND = {
  saving: "Your own work is being saved, under Workspaces.",
  saved: "Your own work is kept, under Workspaces.",
  tabOnly: "Your own work could not be saved. It is under Workspaces until this tab is closed.",
  lost: "Your own work could not be saved. It is under Workspaces until this page is reloaded or closed.",
};

function showLeavingWork(opening: Opening): void {
  const left = openWork.peek() ?? findWork({ id: generation.peek() === 0 ? currentId() : storedAs.peek() });
  dismissAll();
  open(opening);
  if (!left) return;
  const state = "key" in left ? saveStateOf(left) : "saved";
  const action = { label: "Go back to it", run: () => goToWork(findWork(left) ?? left) };
  notify({
    text: LEFT_BEHIND[state],
    action,
    tone: state === "tabOnly" || state === "lost" ? "error" : undefined,
  });
}

/** For files that have no place in the open workspace. */
export function goToNew(next: Workspace): void {
  history.pushState({ fragment: "empty" }, "", bareAddress());
  showLeavingWork({ workspace: next });
}

async function followVisit(): Promise<void> {
  const visit: Visit = history.state ?? {};
  const work = visit.fragment ? undefined : (findWork(visit) ?? findWork({ id: currentId() }));
  if (work) return showWork(work);
  const fragment = visit.fragment ?? FIRST_EXAMPLE;
  remember({ fragment });
  dismissAll();
  open(await resolve(fragment));
}

function remember(visit: Visit): void {
  lastVisit = visit;
  history.replaceState(visit, "", bareAddress());
}

async function follow(): Promise<void> {
  const { hash } = location;
  if (hash === "") return followVisit();
  try {
    const fragment = hash.slice(1).replace(TRAILING_PUNCTUATION, "");
    const opening = await resolve(fragment);
    if (location.hash !== hash) return;
    showLeavingWork(opening);
    lastVisit = { fragment };
  } catch (error) {
    remember(lastVisit);
    if (generation.peek() === 0) await followVisit();
    const reason = error instanceof LinkError ? error.message : "This link could not be opened.";
    notify({ tone: "error", text: `${reason} “${workspace.peek().title}” stays open, unchanged.` });
  }
}

export function goTo(fragment: string): void {
  if (location.hash !== `#${fragment}`) history.pushState(null, "", `#${fragment}`);
  void follow();
}

/** Resolves once the first workspace is open. */
export function followAddress(): Promise<void> {
  // From its first edit on, a reload brings the work back, and not the example or link that it began as.
  const identity = computed(() => [generation.value, openWork.value?.key, storedAs.value].join());
  identity.subscribe(() => {
    const id = storedAs.peek();
    if (id === undefined) return;
    markCurrent(id);
    remember({ key: openWork.peek()?.key, id });
  });
  addEventListener("popstate", follow);
  return follow();
}
