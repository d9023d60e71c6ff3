// The next free range. No field is named here: a stand-in range is put at the cursor, and the layout
// tells what it became.

import { type CompletionItem, CompletionItemKind, type Position } from "vscode-languageserver";
import {
  type Analysis,
  analyse,
  type ClusterLayout,
  type Location,
  NetfitError,
  type ProposedSubnet,
  providers,
  type RangeLayout,
  type SubnetSize,
  suggestSubnets,
} from "../node.js";
import { type Blank, blankAt } from "./blank.js";
import { count } from "./describe.js";
import { inputOf } from "./project.js";
import { mentionsKnownKind } from "./relevance.js";
import { holds } from "./source.js";
import type { View } from "./workspace.js";

/** The stand-ins are documentation ranges. The lengths are those that people commonly choose. */
const FAMILIES = [
  {
    standIn: "198.51.100.0/24",
    privateRanges: ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"],
    lengths: { network: [16, 20], subnet: [24, 22, 26], pods: [16, 14], services: [20, 16], pool: [24, 27] },
  },
  {
    standIn: "2001:db8::/64",
    privateRanges: ["fd00::/8"],
    lengths: { network: [48, 56], subnet: [64], pods: [56], services: [108], pool: [112] },
  },
] as const;

type Family = (typeof FAMILIES)[number];

interface Trial extends Analysis {
  isAtCursor(location: Location): boolean;
}

/** What the stand-in became. */
interface Slot {
  range: RangeLayout;
  cluster: ClusterLayout;
  fleet: ClusterLayout[];
}

function familyOf(text: string): Family {
  return /[:a-f]/i.test(text) ? FAMILIES[1] : FAMILIES[0];
}

function cidrsOf(ranges: RangeLayout[]): string[] {
  return ranges.flatMap(({ cidr, first }) => (cidr !== null && first !== null ? [cidr] : []));
}

function tryValue({ project, source }: View, line: number, blank: Blank, value: string): Trial {
  const filled = source.withText(source.replacingLine(line, blank.fill(value)));
  const sources = new Map(project.sources).set(filled.path, filled);
  const cursor = filled.position(line, blank.start);
  return {
    ...analyse(inputOf(sources.values(), project.facts)),
    isAtCursor: (location) => location.file === filled.path && holds(filled.firstLine(location), cursor),
  };
}

function slotOf({ layout, isAtCursor }: Trial, standIn: string): Slot | undefined {
  for (const cluster of layout.clusters) {
    const range = cluster.ranges.find(({ cidr, location }) => cidr === standIn && isAtCursor(location));
    if (range) return { range, cluster, fleet: layout.clusters };
  }
  return undefined;
}

/** Where the range may go, and what is there already. */
function roomFor(
  { range, cluster, fleet }: Slot,
  family: Family,
): { within: readonly string[]; avoid: string[] } {
  const isNetwork = ({ role }: RangeLayout): boolean => role === "network";
  const others = ({ ranges }: ClusterLayout): RangeLayout[] => ranges.filter((other) => other !== range);
  const networks = cluster.ranges.filter(isNetwork);
  const parents = cidrsOf(networks).filter((cidr) => familyOf(cidr) === family);
  if (range.role === "subnet" && parents.length > 0) {
    const names = new Set(networks.map(({ name, cidr }) => `${name} ${cidr}`));
    const neighbours = fleet.filter(({ ranges }) =>
      ranges.some(({ name, cidr }) => names.has(`${name} ${cidr}`)),
    );
    const subnets = neighbours.flatMap(others).filter(({ role }) => role === "subnet");
    return {
      within: parents,
      avoid: cidrsOf([...subnets, ...others(cluster).filter((other) => !isNetwork(other))]),
    };
  }
  if (range.role === "network") {
    // Its own subnets belong inside it. Clear of the other clusters, it can be peered with them later.
    const outside = others(cluster).filter(({ role }) => role !== "subnet");
    const elsewhere = fleet.filter((other) => other !== cluster).flatMap(others);
    return { within: family.privateRanges, avoid: cidrsOf([...outside, ...elsewhere.filter(isNetwork)]) };
  }
  return { within: family.privateRanges, avoid: cidrsOf(others(cluster)) };
}

function freeBlocks({ project }: View, slot: Slot, family: Family): ProposedSubnet[] {
  const { role, needed } = slot.range;
  const { within, avoid } = roomFor(slot, family);
  const provider = role === "subnet" ? providers().find((id) => id === slot.cluster.provider) : undefined;
  const sizes: SubnetSize[] = family.lengths[role].map((length) => ({ name: role, length }));
  if (needed) sizes.push({ name: role, hosts: needed });
  const firstFit = (size: SubnetSize): ProposedSubnet[] => {
    for (const parent of within) {
      try {
        return suggestSubnets({ ...project.facts, within: parent, subnets: [size], provider, avoid }).subnets;
      } catch (cause) {
        if (!(cause instanceof NetfitError)) throw cause;
      }
    }
    return [];
  };
  const fitting = sizes.flatMap(firstFit).filter(({ usable }) => usable >= (needed ?? 0));
  return [...new Map(fitting.map((block) => [block.cidr, block])).values()];
}

export function completions(view: View, position: Position): CompletionItem[] {
  const { source } = view;
  const { line } = position;
  const blank = blankAt(source.lineText(line), source.index(position));
  if (!blank || !mentionsKnownKind(source.text)) return [];
  const family = familyOf(blank.typed);
  const slot = slotOf(tryValue(view, line, blank, family.standIn), family.standIn);
  if (!slot) return [];

  const isSound = ({ cidr }: ProposedSubnet): boolean => {
    const { report, isAtCursor } = tryValue(view, line, blank, cidr);
    return !report.findings.some(({ locations: [first] }) => first && isAtCursor(first));
  };
  const range = { start: source.position(line, blank.start), end: source.position(line, blank.end) };
  return freeBlocks(view, slot, family)
    .filter(isSound)
    .map(({ cidr, usable }, rank) => ({
      label: cidr,
      kind: CompletionItemKind.Value,
      detail: `next free ${slot.range.role} range, ${count(usable)} usable`,
      sortText: String(rank),
      textEdit: { range, newText: cidr },
    }));
}
