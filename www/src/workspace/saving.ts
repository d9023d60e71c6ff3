/** Keeps the user's work: whole for this tab, and without its secrets for later visits. */
import { computed, effect, signal } from "@preact/signals";
import { checker } from "../checker/client";
import { latestOnly } from "../checker/latestOnly";
import { notify } from "../ui/notices";
import { type Draft, deleteDraft, storeDraft, storedDrafts, storedRevision } from "./drafts";
import { edit, openWork, putWork, randomId, storedAs, tabWork, type Work } from "./store";
import { copyToTab, deleteTabCopy, tabCopies } from "./tabCopies";

/** Milliseconds of typing that are saved together, at least. */
const PAUSE = 250;
/** A large workspace takes long to save, so the pause grows to this many times what the last save took. */
const PAUSE_PER_SAVE = 10;
const LONGEST_PAUSE = 5000;

export type SaveState = "saving" | "saved" | "tabOnly" | "lost";

/** By key, how far the work got that could not be stored. */
const failures = signal<Record<string, "tabOnly" | "lost" | undefined>>({});

export const saveStateOf = (work: Work): SaveState =>
  work.isStored ? "saved" : (failures.value[work.key] ?? "saving");

/** Undefined while nothing is open that is the user's own. */
export const saveState = computed((): SaveState | undefined =>
  openWork.value ? saveStateOf(openWork.value) : storedAs.value ? "saved" : undefined,
);

const unstored = () => [...tabWork.peek().values()].filter((work) => !work.isStored);
const tried = new WeakSet<Work>();

let pause = PAUSE;

const save = latestOnly(async () => {
  const untried = () => unstored().filter((work) => !tried.has(work));
  if (untried().length === 0) return;
  await new Promise((resume) => setTimeout(resume, pause));
  const start = performance.now();
  for (const work of untried()) await store(work);
  pause = Math.min(Math.max(PAUSE, PAUSE_PER_SAVE * (performance.now() - start)), LONGEST_PAUSE);
});

async function store(work: Work): Promise<void> {
  tried.add(work);
  const cleaned = await checker.forStorage(work.workspace).catch(() => undefined);
  const latest = tabWork.peek().get(work.key);
  if (!latest) return;
  if (!cleaned) return fail(latest, "netfit could not take the secrets out of your work");
  if ((storedRevision(latest.id) ?? latest.revision) !== latest.revision) return branchOff(latest);

  const stamp = { revision: randomId(), removed: cleaned.removed };
  try {
    storeDraft({ id: latest.id, savedAt: work.savedAt, workspace: cleaned.workspace, ...stamp });
  } catch {
    return fail(latest, "This browser's storage is full or blocked");
  }
  const stored = { ...latest, ...stamp, isStored: latest.workspace === work.workspace };
  copyToTab(stored);
  failures.value = { ...failures.peek(), [work.key]: undefined };
  putWork(stored);
}

function fail(work: Work, cause: string): void {
  const state = copyToTab(work) ? "tabOnly" : "lost";
  if (failures.peek()[work.key] === state) return;
  failures.value = { ...failures.peek(), [work.key]: state };
  const end = state === "tabOnly" ? "this tab is closed" : "this page is reloaded or closed";
  notify({
    tone: "error",
    text: `${cause}, so “${work.workspace.title}” is lost once ${end}. Download it under Workspaces.`,
  });
}

/** Another tab has written the entry. This one goes on with its own, and neither overwrites the other. */
function branchOff(work: Work): void {
  const title = `${work.workspace.title} (copy)`;
  putWork({
    ...work,
    id: randomId(),
    revision: undefined,
    isStored: false,
    workspace: { ...work.workspace, title },
  });
  notify({
    text: `Another tab has changed “${work.workspace.title}”. This tab's version is now “${title}”.`,
  });
}

/** Catches up with what other tabs have done to the storage. What is open here outlasts being deleted there. */
function reconcile(): void {
  for (const work of tabWork.peek().values()) {
    const revision = storedRevision(work.id);
    if (revision === work.revision) continue;
    if (revision) branchOff(work);
    else if (work === openWork.peek() || !work.isStored) putWork({ ...work, revision, isStored: false });
    else forget(work.key);
  }
  const id = storedAs.peek();
  if (id && !openWork.peek() && !storedRevision(id)) edit({});
}

export function restoreTab(): void {
  tabWork.value = new Map(tabCopies().map((work) => [work.key, work]));
}

/** Call it once the first workspace is open. */
export function keepSaving(): void {
  reconcile();
  effect(() => {
    if (tabWork.value.size > 0) save();
  });
  addEventListener("storage", reconcile);
  addEventListener("pageshow", ({ persisted }) => persisted && reconcile());
  addEventListener("pagehide", () => unstored().forEach(copyToTab));
  addEventListener("beforeunload", (event) => {
    if (unstored().length > 0) event.preventDefault();
  });
}

/** Newest first. */
export function allWork(): (Work | Draft)[] {
  const own = [...tabWork.value.values()];
  const others = storedDrafts().filter(({ id }) => !own.some((work) => work.id === id));
  return [...own, ...others].sort((a, b) => b.savedAt - a.savedAt);
}

function forget(key: string): void {
  deleteTabCopy(key);
  tabWork.value = new Map([...tabWork.peek()].filter(([other]) => other !== key));
}

/** Returns the function that brings it back. */
export function discard(work: Work | Draft): () => void {
  const key = "key" in work ? work.key : randomId();
  deleteDraft(work.id);
  forget(key);
  // There may be room now for what did not fit.
  for (const other of unstored()) putWork({ ...other });
  return () => putWork({ ...work, key, revision: undefined, isStored: false });
}
