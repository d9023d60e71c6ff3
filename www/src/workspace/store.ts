/** The open workspace, and every change to it. */
import { batch, computed, signal } from "@preact/signals";
import { notify } from "../ui/notices";
import { type Draft, markCurrent } from "./drafts";
import { blankWorkspace, MAX_FILES, unusedPath, type WorkFile, type Workspace } from "./workspace";

export const workspace = signal<Workspace>(blankWorkspace());

/** Counts the workspaces opened, so that nothing of one is shown with another. 0 until the first. */
export const generation = signal(0);

/** Markdown on the open example or rule. */
export const about = signal<string | undefined>(undefined);

/** Set by the first edit: an untouched example is nobody's work. */
export const draftId = signal<string | undefined>(undefined);

/** This visit's work, with the secrets that storage does not get. */
export const liveDrafts = signal<ReadonlyMap<string, Draft>>(new Map());

export const files = computed(() => workspace.value.files);
export const variableValues = computed(() => workspace.value.variables);

export const activePath = signal("");
export const activeFile = computed(
  () => (files.value.find((file) => file.path === activePath.value) ?? files.value[0]) as WorkFile,
);

const newDraftId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

export function open(next: Workspace, options: { about?: string; draftId?: string } = {}): void {
  batch(() => {
    workspace.value = next;
    generation.value++;
    about.value = options.about;
    draftId.value = options.draftId;
    activePath.value = "";
  });
  if (options.draftId) claim(options.draftId);
}

export function edit(change: Partial<Workspace>): void {
  const id = draftId.value ?? newDraftId();
  if (id !== draftId.value) claim(id);
  batch(() => {
    workspace.value = { ...workspace.value, ...change };
    draftId.value = id;
    const draft = { id, savedAt: Date.now(), workspace: workspace.value, removed: [] };
    liveDrafts.value = new Map(liveDrafts.value).set(id, draft);
  });
}

/** Makes a reload bring this draft back, and not the example or link that it began as. */
function claim(id: string): void {
  markCurrent(id);
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

export function editFile(path: string, change: Partial<WorkFile>): void {
  edit({ files: files.value.map((file) => (file.path === path ? { ...file, ...change } : file)) });
}

/** Never replaces a file that has text: a second file of the same name gets a number. */
export function addFile(file: WorkFile): void {
  const isBlank = files.value.length === 1 && activeFile.value.text === "" && file.text !== "";
  const kept = isBlank && file.kind === "manifest" ? [] : files.value;
  if (kept.length >= MAX_FILES) {
    notify({ tone: "error", text: `${file.path} was not opened: the playground holds ${MAX_FILES} files.` });
    return;
  }
  const path = unusedPath(kept, file.path);
  batch(() => {
    edit({ files: [...kept, { ...file, path }] });
    activePath.value = path;
  });
}

export function closeFile(closed: WorkFile): void {
  const rest = files.value.filter((file) => file !== closed);
  edit({ files: rest.length > 0 ? rest : blankWorkspace().files });
  if (closed.text !== "") {
    notify({ text: `Closed ${closed.path}.`, action: { label: "Undo", run: () => addFile(closed) } });
  }
}
