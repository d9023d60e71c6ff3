import type {
  ClusterLayout,
  ExistingNetwork,
  Finding,
  Location,
  RangeOrigin,
  RangeRole,
  Severity,
} from "netfit";
import { formatCount, formatUsable } from "../address/count";
import { describeRange, parseRange, type Range, sizeOf } from "../address/range";
import type { Placeable } from "./layout";

/** Anything that the map names, whether or not its addresses are known. */
export interface Entry extends Omit<Placeable, "range"> {
  id: string;
  role: RangeRole | "address" | "lookup" | "free" | "taken";
  name: string;
  /** As netfit prints it: a range, an address, a bare prefix, or null if unknown. */
  text: string | null;
  range?: Range;
  origin?: RangeOrigin | "proposed";
  originNote?: string | null;
  usable?: number | null;
  needed?: number | null;
  /** For a network: null if it is full, or if what is free in it is not known. */
  largestFree?: string | null;
  location?: Location;
  findings: Finding[];
}

export type Block = Entry & { range: Range };

export const isBlock = (entry: Entry): entry is Block => entry.range !== undefined;

/** A subnet that the inventory shows in the cluster's network, but that the cluster does not use. */
export const isForeign = ({ role, origin, usable }: Entry): boolean =>
  role === "subnet" && origin === "inventory" && usable === null;

export const clusterKey = (cluster: ClusterLayout): string =>
  [cluster.location.file, cluster.location.build, cluster.namespace, cluster.name].join("\n");

/** `fleet/shop (overlays/prod)` */
function clusterTitle({ namespace, name, build }: ClusterLayout): string {
  const qualified = namespace ? `${namespace}/${name}` : name;
  return build === null ? qualified : `${qualified} (${build})`;
}

/** Clusters of one name are told apart by their files, or else by their lines. */
export function clusterTitles(clusters: ClusterLayout[]): string[] {
  const isRepeatedIn = (titles: string[]) => {
    const seen = new Set<string>();
    const repeated = new Set(titles.filter((title) => seen.has(title) || !seen.add(title)));
    return (title: string) => repeated.has(title);
  };
  const inFile = (cluster: ClusterLayout) => `${clusterTitle(cluster)} in ${cluster.location.file}`;
  const [needsFile, needsLine] = [
    isRepeatedIn(clusters.map(clusterTitle)),
    isRepeatedIn(clusters.map(inFile)),
  ];
  return clusters.map((cluster) => {
    if (needsLine(inFile(cluster))) return `${inFile(cluster)}:${cluster.location.line}`;
    return needsFile(clusterTitle(cluster)) ? inFile(cluster) : clusterTitle(cluster);
  });
}

const fieldKey = ({ file, build, kind, namespace, name, path }: Location) =>
  [file, build, kind, namespace, name, path].join("\n");

/** Finds the findings that name a field, or the list that it is an element of. */
export function findingsByField(findings: Finding[]): (location: Location) => Finding[] {
  const byField = new Map<string, Finding[]>();
  for (const finding of findings) {
    // A mistake that several builds share is located in the first of them.
    const inOtherBuilds = finding.builds.flatMap((build) =>
      finding.locations.slice(0, 1).map((first) => ({ ...first, build })),
    );
    for (const key of new Set([...finding.locations, ...inOtherBuilds].map(fieldKey))) {
      const known = byField.get(key);
      if (known) known.push(finding);
      else byField.set(key, [finding]);
    }
  }
  const files = new Set(findings.flatMap(({ locations }) => locations.map(({ file }) => file)));
  return (location) => {
    if (!files.has(location.file)) return [];
    const key = fieldKey(location);
    return byField.get(key) ?? byField.get(key.replace(/\[\d+\]$/, "")) ?? [];
  };
}

export function worstOf(findings: Finding[]): Severity | undefined {
  return findings.some((finding) => finding.severity === "error") ? "error" : findings[0]?.severity;
}

/** Without their findings. */
export function entriesOf(cluster: ClusterLayout, owner: string): Entry[] {
  const seen = new Map<string, number>();
  // An id survives an edit of the range, so that the selection does.
  const common = (role: Entry["role"], name: string, text: string | null) => {
    const key = [owner, role, name].join("\n");
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const range = text === null ? undefined : parseRange(text);
    return { id: `${key}\n${seen.get(key)}`, owner, role, text, range, findings: [] };
  };
  const ranges = cluster.ranges.map((range): Entry => {
    const parent = range.parent === null ? undefined : cluster.ranges[range.parent];
    const network = parent?.role === "network" && parent.first !== null ? parent.name : undefined;
    return { ...range, ...common(range.role, range.name, range.cidr), network };
  });
  const addresses = cluster.addresses.map(
    (fixed): Entry => ({ ...fixed, ...common("address", fixed.name, fixed.address) }),
  );
  return [...joinPools(ranges), ...addresses];
}

/** A network as an inventory shows it. */
export function existingEntries({ name, file, cidrs, subnets }: ExistingNetwork, owner: string): Entry[] {
  const common = { owner, origin: "inventory" as const, originNote: file, findings: [] };
  const entry = (role: RangeRole, name: string, text: string): Entry => {
    return { ...common, id: [owner, role, name, text].join("\n"), role, name, text, range: parseRange(text) };
  };
  const network = cidrs.length > 0 ? name : undefined;
  return [
    ...cidrs.map((cidr) => entry("network", name, cidr)),
    ...subnets.map((subnet) => ({ ...entry("subnet", subnet.name, subnet.cidr), network })),
  ];
}

/** netfit lists a pool such as 10.0.0.10-10.0.0.19 block by block, with its capacity on the first. */
function joinPools(entries: Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    const continues = entry.role === "pool" && entry.usable === null && entry.name === last?.name;
    if (continues && last.range && entry.range?.start === last.range.end) {
      last.range = { ...last.range, end: entry.range.end };
      last.text = describeRange(last.range);
    } else {
      joined.push(entry);
    }
  }
  return joined;
}

/** A block that no manifest holds: free space, a proposal, or what the user looked up. */
export function looseBlock(role: Entry["role"], name: string, text: string, range: Range): Block {
  return { id: [role, name, text].join("\n"), role, name, text, range, findings: [] };
}

/** "needs 54 of 251", or "251 usable" where no demand is known. */
export function capacityOf({ usable, needed, range }: Entry): string | undefined {
  if (usable === null || usable === undefined) return undefined;
  const room = formatUsable(usable, range ? sizeOf(range) : BigInt(usable));
  return needed ? `needs ${formatCount(needed)} of ${room}` : `${room} usable`;
}

/** A network that a finding only mentions, as the one that a subnet misses, is not at fault. */
export function faultOf({ role, findings, location }: Entry): Severity | undefined {
  if (role !== "network" || !location) return worstOf(findings);
  return worstOf(
    findings.filter(({ locations: [first] }) => first && fieldKey(location).startsWith(fieldKey(first))),
  );
}

/** How many of a network's addresses are in subnets, and whether those that the map draws are all of them. */
export function occupancyOf(network: Block, free: Range[]): { taken: number; isComplete: boolean } {
  const drawn = Number(free.reduce((rest, gap) => rest - sizeOf(gap), sizeOf(network.range)));
  const known = network.needed ?? 0;
  return { taken: Math.max(drawn, known), isComplete: network.largestFree !== null && drawn >= known };
}
