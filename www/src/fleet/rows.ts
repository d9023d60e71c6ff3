/** A row for each cluster, with the ranges that matter between clusters. */
import type { Finding, Severity } from "netfit";
import { compare, intersects } from "../address/range";
import { type Block, type Entry, isBlock, isForeign } from "../map/blocks";
import { remembered } from "../remembered";

export interface Bar {
  block: Block;
  /** Whether it is for machines, and not for pods or services. */
  isRouted: boolean;
  /**
   * The titles of the clusters that have some of its addresses, its own among them. Reuse of pod and service ranges
   * is normal, and counts only with a finding. Bars with one range share a set.
   */
  holders: ReadonlySet<string>;
  /** Set if a finding is about that. */
  severity?: Severity;
}

export interface FleetRow {
  key: string;
  title: string;
  bars: Bar[];
}

type Placed = { row: FleetRow; bar: Bar };

const NOBODY: ReadonlySet<string> = new Set();

/** A subnet is drawn only where no network's range stands for it. */
const blocksOf = remembered((entries: Entry[]): Block[] => {
  const blocks = entries.filter(isBlock).filter((block) => block.role !== "address" && !isForeign(block));
  const networks = blocks.filter(({ role }) => role === "network");
  const withInnerFindings = (network: Block): Block => {
    const inside = blocks.filter((it) => it.role === "subnet" && intersects(it.range, network.range));
    return { ...network, findings: [network, ...inside].flatMap((it) => it.findings) };
  };
  return blocks
    .filter(({ role, range }) => role !== "subnet" || !networks.some((it) => intersects(it.range, range)))
    .map((block) => (block.role === "network" ? withInnerFindings(block) : block));
});

export function fleetRows(clusters: { key: string; title: string; entries: Entry[] }[]): FleetRow[] {
  const barOf = (block: Block): Bar => ({
    block,
    isRouted: block.role !== "pods" && block.role !== "services",
    holders: NOBODY,
  });
  const rows = clusters.map(({ key, title, entries }) => ({
    key,
    title,
    bars: blocksOf(entries).map(barOf),
  }));
  const all = rows.flatMap((row) => row.bars.map((bar) => ({ row, bar })));
  const routed = all.filter(({ bar }) => bar.isRouted);
  routed.sort((a, b) => compare(a.bar.block.range, b.bar.block.range));
  markShared(routed);
  markFindings(all);
  // In the order of their networks, so that those which overlap are neighbours.
  return [...new Set([...routed.map(({ row }) => row), ...rows])];
}

/** Equal ranges are taken together: a whole fleet may have a provider's default. */
function markShared(sorted: Placed[]): void {
  const runs: { block: Block; titles: string[]; holders: Set<string> }[] = [];
  for (const { row, bar } of sorted) {
    let run = runs.at(-1);
    if (!run || compare(run.block.range, bar.block.range) !== 0) {
      run = { block: bar.block, titles: [], holders: new Set() };
      runs.push(run);
    }
    run.titles.push(row.title);
    bar.holders = run.holders.add(row.title);
  }
  runs.forEach((run, index) => {
    for (let at = index + 1; at < runs.length; at++) {
      const other = runs[at];
      if (!other || !intersects(run.block.range, other.block.range)) break;
      for (const title of other.titles) run.holders.add(title);
      for (const title of run.titles) other.holders.add(title);
    }
  });
}

function markFindings(all: Placed[]): void {
  const byFinding = new Map<Finding, Placed[]>();
  for (const placed of all) {
    // A mistake in a base belongs to each of its builds, and is no conflict between them.
    for (const finding of placed.bar.block.findings.filter(({ builds }) => builds.length < 2)) {
      byFinding.set(finding, [...(byFinding.get(finding) ?? []), placed]);
    }
  }
  for (const [{ severity }, involved] of byFinding) {
    for (const { row, bar } of involved) {
      const rivals = involved.filter(
        (it) => it.row !== row && intersects(it.bar.block.range, bar.block.range),
      );
      if (rivals.length === 0) continue;
      const titles = [row, ...rivals.map((rival) => rival.row)].map(({ title }) => title);
      if (!titles.every((title) => bar.holders.has(title)))
        bar.holders = new Set([...bar.holders, ...titles]);
      if (bar.severity !== "error") bar.severity = severity;
    }
  }
}
