import { kinds } from "../node.js";

const KINDS_BY_GROUP = new Map<string, string[]>();
for (const { group, kind } of kinds()) {
  KINDS_BY_GROUP.set(group, [...(KINDS_BY_GROUP.get(group) ?? []), kind]);
}

/** Whether a text, which may not parse, seems to hold an object that netfit reads. */
export function mentionsKnownKind(text: string): boolean {
  return [...KINDS_BY_GROUP].some(
    ([group, names]) => text.includes(`${group}/`) && names.some((name) => text.includes(name)),
  );
}

/**
 * False for a file that can be no manifest, kustomization or JSON patch. The core would pass over it too,
 * but copying a repository's lock files and dashboards to it would delay every keystroke.
 */
export function mayMatter(path: string, text: string): boolean {
  return /kustomization[^/\\]*$/i.test(path) || /apiVersion|\b(kind|op)["']?\s*:|\0/.test(text);
}
