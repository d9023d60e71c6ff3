/** The user's work in this browser's storage: an entry for each workspace that they have edited. */
import * as v from "valibot";
import { attempt } from "../attempt";
import { WorkspaceSchema } from "./workspace";

const PREFIX = "netfit.v1.draft.";
const CURRENT = "netfit.v1.current";

const DraftSchema = v.object({
  id: v.string(),
  savedAt: v.number(),
  workspace: WorkspaceSchema,
  /** What was left out because it may be secret. */
  removed: v.array(v.string()),
});

export type Draft = v.InferOutput<typeof DraftSchema>;

export const draftKey = (id: string): string => PREFIX + id;

// Storage throws where the user has blocked it, and a damaged entry must not take the others with it.
const readDraft = (key: string) =>
  attempt(() => v.parse(DraftSchema, JSON.parse(localStorage.getItem(key) ?? "")));

export function storedDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys.flatMap((key) => (key.startsWith(PREFIX) && readDraft(key)) || []);
}

/** What this tab last had open, or else what any tab had. */
export function currentDraft(): Draft | undefined {
  const id = attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT));
  return id ? readDraft(draftKey(id)) : undefined;
}

export function markCurrent(id: string): void {
  attempt(() => {
    sessionStorage.setItem(CURRENT, id);
    localStorage.setItem(CURRENT, id);
  });
}

/** Throws if the storage is full or blocked. */
export function storeDraft(draft: Draft): void {
  localStorage.setItem(draftKey(draft.id), JSON.stringify(draft));
}

export function deleteDraft(id: string): void {
  attempt(() => localStorage.removeItem(draftKey(id)));
}
