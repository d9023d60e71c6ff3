/** What is on the map, and what is selected there. */
import { batch, computed, signal } from "@preact/signals";
import { cidrOf, contains, firstOf, intersects, parseRange, sizeOf } from "../address/range";
import { answer, isLayoutOld } from "../checker/analysis";
import type { Proposal } from "../checker/propose";
import { form, outcome } from "../planner/state";
import {
  type Block,
  clusterKey,
  type Entry,
  entriesOf,
  findingsByField,
  isBlock,
  looseBlock,
} from "./blocks";
import { chosenClusters, clusterChoice, clusters } from "./clusters";

export const MOST_BLOCKS = 300;

export const lookupText = signal("");

export const lookup = computed(() => {
  const range = parseRange(lookupText.value);
  if (!range) return undefined;
  const block = looseBlock("lookup", "Looked up", sizeOf(range) > 1n ? cidrOf(range) : firstOf(range), range);
  return { ...block, id: "lookup" };
});

/** The entries of every cluster in the files. */
export const manifestEntries = computed(() => {
  const findingsAt = findingsByField(answer.value?.report.findings ?? []);
  const entries = clusters.value.flatMap((cluster) => entriesOf(cluster, findingsAt));
  // An old layout's positions no longer fit the text.
  return isLayoutOld.value ? entries.map((entry) => ({ ...entry, location: undefined })) : entries;
});

export const entries = computed((): Entry[] => {
  const owners = new Set(chosenClusters.value.map(clusterKey));
  const existing = manifestEntries.value.filter((entry) => owners.has(entry.owner ?? ""));
  const proposal = outcome.value?.answer;
  const shown = proposal ? withProposal(form.value.keepClear ? existing : [], proposal) : existing;
  return lookup.value ? [...shown, lookup.value] : shown;
});

function withProposal(existing: Entry[], proposal: Proposal): Entry[] {
  if (proposal.mode === "cluster") {
    const planned = proposal.cluster ? entriesOf(proposal.cluster, () => []) : [];
    return planned.map((entry) => ({ ...entry, origin: "proposed", originNote: null, location: undefined }));
  }
  const within = parseRange(proposal.within);
  if (!within) return existing;
  const held = existing.find(
    (entry) => entry.role === "network" && entry.range && contains(entry.range, within),
  );
  const home: Entry = held ?? {
    ...looseBlock("network", "network", cidrOf(within), within),
    origin: "proposed",
  };
  const subnets = proposal.subnets.flatMap((subnet): Entry[] => {
    const range = subnet && parseRange(subnet.cidr);
    if (!subnet || !range) return [];
    const block = looseBlock("subnet", subnet.name, subnet.cidr, range);
    return [{ ...block, origin: "proposed", usable: subnet.usable, network: home.name, owner: home.owner }];
  });
  return [...existing, ...(held ? [] : [home]), ...subnets];
}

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

/** Selects an entry, and turns the map to its cluster. */
export function select(entry: Entry | undefined): void {
  batch(() => {
    selection.value = entry?.id;
    const isShown = chosenClusters.value.some((cluster) => clusterKey(cluster) === entry?.owner);
    if (entry?.location && entry.owner && !isShown) clusterChoice.value = entry.owner;
  });
}

// Free space has no name by which to find it again on a changed map.
entries.subscribe(() => {
  if (typeof selection.peek() === "object") selection.value = undefined;
});
