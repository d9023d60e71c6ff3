/** What is on the map, and what is selected there. */
import { batch, computed, signal } from "@preact/signals";
import type { ClusterLayout } from "netfit";
import { cidrOf, firstOf, intersects, parseRange, sizeOf } from "../address/range";
import { answer, isLayoutOld } from "../checker/analysis";
import { form, outcome } from "../planner/state";
import { remembered } from "../remembered";
import {
  type Block,
  type Entry,
  entriesOf,
  existingEntries,
  findingsByField,
  isBlock,
  looseBlock,
} from "./blocks";
import { ALL_CLUSTERS, chosen, clusterChoice, isFleetShown, type Subject, subjects } from "./clusters";
import { withProposal } from "./proposed";

export const MOST_BLOCKS = 300;

export const lookupText = signal("");

export const lookup = computed(() => {
  const range = parseRange(lookupText.value);
  if (!range) return undefined;
  const block = looseBlock("lookup", "Looked up", sizeOf(range) > 1n ? cidrOf(range) : firstOf(range), range);
  return { ...block, id: "lookup" };
});

/** A cluster's key changes only if a twin comes or goes. */
const plainEntries = remembered((_: ClusterLayout) => new Map<string, Entry[]>());

/** An old layout's positions no longer fit the text. */
const withoutLocations = remembered((entries: Entry[]) =>
  entries.map((entry): Entry => ({ ...entry, location: undefined })),
);

/** By the key of each cluster, and of each network of the inventories. */
export const entriesBySubject = computed(() => {
  const findingsAt = findingsByField(answer.value?.report.findings ?? []);
  const entriesFor = (subject: Subject): Entry[] => {
    if ("network" in subject) return existingEntries(subject.network, subject.key);
    const byKey = plainEntries(subject.layout);
    const plain = byKey.get(subject.key) ?? entriesOf(subject.layout, subject.key);
    byKey.set(subject.key, plain);
    const findings = plain.map(({ location }) => (location ? findingsAt(location) : []));
    const entries = findings.some((found) => found.length > 0)
      ? plain.map((entry, position) => ({ ...entry, findings: findings[position] ?? [] }))
      : plain;
    return isLayoutOld.value ? withoutLocations(entries) : entries;
  };
  return new Map(subjects.value.map((subject) => [subject.key, entriesFor(subject)]));
});

/** Those of the cluster on the map come first, since builds share their lines. */
export const manifestEntries = computed(() => {
  const own = entriesBySubject.value.get(chosen.value?.key ?? "") ?? [];
  return [own, ...[...entriesBySubject.value.values()].filter((entries) => entries !== own)].flat();
});

export const entries = computed((): Entry[] => {
  const existing = entriesBySubject.value.get(chosen.value?.key ?? "") ?? [];
  const proposal = outcome.value?.answer;
  const shown = proposal ? withProposal(form.value.keepClear ? existing : [], proposal) : existing;
  return lookup.value ? [...shown, lookup.value] : shown;
});

/** An entry's id, or a stretch of free space, which has no entry. */
export const selection = signal<string | Block | undefined>(undefined);

export const selected = computed((): Entry | undefined => {
  const wanted = selection.value;
  return typeof wanted === "string" ? entries.value.find((entry) => entry.id === wanted) : wanted;
});

export const allBlocks = computed(() => entries.value.filter(isBlock));

/** Past the limit, plain subnets give way to what the user is looking at and what has a finding. */
export const drawnBlocks = computed(() => {
  if (allBlocks.value.length <= MOST_BLOCKS) return allBlocks.value;
  const rank = (block: Block) => {
    if (block.id === selection.value || block.role !== "subnet" || block.origin === "proposed") return 0;
    if (lookup.value && intersects(lookup.value.range, block.range)) return 1;
    return block.findings.length > 0 ? 2 : 3;
  };
  return allBlocks.value.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_BLOCKS);
});

/** Selects an entry, and turns the map to its cluster unless the user has asked for the fleet. */
export function select(entry: Entry | undefined): void {
  batch(() => {
    selection.value = entry?.id;
    const isFleetChosen = isFleetShown.value && clusterChoice.value === ALL_CLUSTERS;
    if (entry?.location && entry.owner && !isFleetChosen) clusterChoice.value = entry.owner;
  });
}

// Free space has no name by which to find it again on a changed map.
entries.subscribe(() => {
  if (typeof selection.peek() === "object") selection.value = undefined;
});
