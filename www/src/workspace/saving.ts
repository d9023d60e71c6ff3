/** Keeps the user's work in this browser, without its secrets. */
import { effect, signal } from "@preact/signals";
import { checker } from "../checker/client";
import { latestOnly } from "../checker/latestOnly";
import { notify } from "../ui/notices";
import { type Draft, deleteDraft, draftKey, storeDraft, storedDrafts } from "./drafts";
import { draftId, edit, liveDrafts } from "./store";

export const saveState = signal<"saving" | "saved" | "failed">("saved");

const saved = new WeakSet<Draft>();
const unsaved = () => [...liveDrafts.peek().values()].filter((draft) => !saved.has(draft));
let hasWarned = false;

const save = latestOnly(async () => {
  try {
    for (const draft of unsaved()) {
      const stored = { ...draft, ...(await checker.withoutSecrets(draft.workspace)) };
      if (liveDrafts.peek().has(draft.id)) storeDraft(stored);
      saved.add(draft);
    }
    if (unsaved().length === 0) saveState.value = "saved";
  } catch {
    saveState.value = "failed";
    if (hasWarned) return;
    hasWarned = true;
    notify({
      tone: "error",
      text: "This browser's storage is full or blocked, so your work will not survive a reload. Download it, or delete older work under Examples.",
    });
  }
});

export function keepSaving(): void {
  effect(() => {
    if (liveDrafts.value.size === 0) return;
    saveState.value = "saving";
    save();
  });
  addEventListener("beforeunload", (event) => {
    if (unsaved().length > 0) event.preventDefault();
  });
  // Once another tab writes to the same draft, this one goes on with a copy, and neither overwrites the other.
  addEventListener("storage", ({ key, newValue }) => {
    const id = draftId.value;
    if (id === undefined || key !== draftKey(id) || newValue === null) return;
    const wasEditedHere = liveDrafts.value.has(id);
    forget(id);
    draftId.value = undefined;
    if (wasEditedHere) edit({});
  });
}

/** Newest first. */
export function allDrafts(): Draft[] {
  const stored = storedDrafts().filter((draft) => !liveDrafts.value.has(draft.id));
  return [...liveDrafts.value.values(), ...stored].sort((a, b) => b.savedAt - a.savedAt);
}

function forget(id: string): void {
  liveDrafts.value = new Map([...liveDrafts.value].filter(([other]) => other !== id));
}

export function discard(draft: Draft): void {
  deleteDraft(draft.id);
  forget(draft.id);
  const restore = () => {
    liveDrafts.value = new Map(liveDrafts.value).set(draft.id, { ...draft });
  };
  notify({ text: `Deleted “${draft.workspace.title}”.`, action: { label: "Undo", run: restore } });
}
