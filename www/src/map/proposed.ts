/** The planner's result among the map's entries. */
import {
  cidrOf,
  contains,
  describeRange,
  intersects,
  parseRange,
  type Range,
  uncovered,
} from "../address/range";
import type { Proposal, SubnetsProposal } from "../checker/propose";
import { type Block, type Entry, entriesOf, isBlock, looseBlock } from "./blocks";

const rangesOf = (cidrs: string[]): Range[] => cidrs.flatMap((cidr) => parseRange(cidr) ?? []);

export function withProposal(existing: Entry[], proposal: Proposal): Entry[] {
  if (proposal.mode === "subnets") return withSubnets(existing, proposal);
  const planned = proposal.cluster ? entriesOf(proposal.cluster, "proposed") : [];
  return planned.map((entry) => ({ ...entry, origin: "proposed", originNote: null, location: undefined }));
}

function withSubnets(existing: Entry[], proposal: SubnetsProposal): Entry[] {
  const changed = proposal.subnets.flatMap((subnet) =>
    subnet && subnet.current !== subnet.cidr ? subnet : [],
  );
  const entries = existing.filter(
    ({ role, name, text }) =>
      role !== "subnet" || !changed.some((it) => it.name === name && it.current === text),
  );
  const [owner] = existing.map((entry) => entry.owner);
  for (const within of rangesOf(proposal.within)) {
    const blocks = entries.filter(isBlock);
    let home = blocks.find(({ role, range }) => role === "network" && contains(range, within));
    if (!home) {
      home = { ...looseBlock("network", "network", cidrOf(within), within), origin: "proposed", owner };
      entries.push(home);
    }
    const inHome = (block: Block): Block => ({ ...block, network: home.name, owner: home.owner });
    // In a network without a range, the subnets stand alone until the planner gives them one.
    for (const block of blocks.filter(
      (it) => it.role === "subnet" && !it.network && contains(within, it.range),
    )) {
      entries[entries.indexOf(block)] = inHome(block);
    }
    for (const { name, cidr, usable } of changed) {
      const range = parseRange(cidr);
      if (range && contains(within, range)) {
        entries.push({ ...inHome(looseBlock("subnet", name, cidr, range)), origin: "proposed", usable });
      }
    }

    // What the planner keeps clear of is not free, whether or not anything else on the map shows it.
    const subnets = [...existing, ...entries].filter(isBlock).filter(({ role }) => role === "subnet");
    const free = uncovered(
      within,
      rangesOf(proposal.taken).filter((taken) => intersects(taken, within)),
    );
    for (const range of uncovered(within, [...free, ...subnets.map((subnet) => subnet.range)])) {
      entries.push(inHome(looseBlock("taken", "Kept clear", describeRange(range), range)));
    }
  }
  return entries;
}
