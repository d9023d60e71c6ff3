/** Turns the planner's form into requests. */
import {
  type ClusterLayout,
  NetfitError,
  type ProposedSubnet,
  type SubnetSize,
  type SubnetsRequest,
  show,
  suggestCluster,
  suggestSubnets,
  type Unchecked,
} from "netfit";
import { blocksOf, cidrOf, contains, intersects, parseRange, prefixOf, type Range } from "../address/range";
import type { PlannerForm } from "../workspace/workspace";
import { FormError, inputOf, type Sources } from "./input";

export type Proposal = {
  /** What netfit could not read, and so could not keep clear of. */
  unchecked: Unchecked[];
} /** An entry for each row of the form: null where the row has no size yet. */ & (
  | { mode: "subnets"; within: string; subnets: (ProposedSubnet | null)[]; largestFree: string | null }
  | { mode: "cluster"; manifests: string; cluster: ClusterLayout | undefined }
);

export function propose(form: PlannerForm, sources: Sources): Proposal {
  const taken = {
    ...(form.keepClear && inputOf(sources)),
    avoid: form.avoid.split(/[\s,]+/).filter(Boolean),
  };
  return form.mode === "subnets" ? proposeSubnets(form, taken) : proposeCluster(form, taken);
}

type Taken = Partial<ReturnType<typeof inputOf>> & { avoid: string[] };

function proposeSubnets(form: PlannerForm, taken: Taken): Proposal {
  const within = form.within.trim();
  const provider = form.provider || undefined;
  const rows = form.rows.map(({ name, size }, index) => ({
    name: name.trim() || `subnet-${index + 1}`,
    size: size.trim(),
    pinned: size.includes("/") ? parseRange(size) : undefined,
  }));
  const repeated = rows.find(({ name }, index) => rows.findIndex((row) => row.name === name) < index);
  if (repeated) throw new FormError(`Two subnets are named \`${repeated.name}\`.`);
  const pins = rows.flatMap(({ name, size, pinned }) => (pinned ? [{ name, size, range: pinned }] : []));
  checkPins(pins, within);

  const request = { ...taken, within, provider };
  const placed = rows.filter((row) => row.size !== "" && !row.pinned);
  const { subnets, largestFree, unchecked } = suggestSubnets({
    ...request,
    avoid: [...taken.avoid, ...pins.map((pin) => cidrOf(pin.range))],
    subnets: placed.map(({ name, size }) => readSize(name, size)),
  });
  const proposed = rows.map(
    (row) => (row.pinned ? placeAt(row.name, row.pinned, request) : subnets[placed.indexOf(row)]) ?? null,
  );
  return { mode: "subnets", within, subnets: proposed, largestFree, unchecked };
}

/** With all other addresses avoided, netfit judges exactly this range, and counts what is usable in it. */
function placeAt(name: string, range: Range, request: Omit<SubnetsRequest, "subnets"> & Taken) {
  const outer = parseRange(request.within) ?? range;
  const rest = [
    { ...outer, end: range.start },
    { ...outer, start: range.end },
  ]
    .flatMap(blocksOf)
    .map(cidrOf);
  try {
    const subnets = [{ name, length: prefixOf(range) }];
    return suggestSubnets({ ...request, avoid: [...request.avoid, ...rest], subnets }).subnets[0];
  } catch (error) {
    if (!(error instanceof NetfitError && error.kind === "noFit")) throw error;
    throw new FormError(
      `\`${name}\` (${cidrOf(range)}) overlaps a range that is taken, or that the provider refuses.`,
    );
  }
}

function checkPins(pins: { name: string; size: string; range: Range }[], within: string): void {
  const outer = parseRange(within);
  pins.forEach(({ name, size, range }, index) => {
    const pin = `\`${name}\` (${size})`;
    if (parseRange(size.replace(/\/.*/, ""))?.start !== range.start) {
      throw new FormError(`${pin} has host bits set. The range that holds it is ${cidrOf(range)}.`);
    }
    if (outer && !contains(outer, range)) throw new FormError(`${pin} is outside ${within}.`);
    const other = pins.slice(0, index).find((other) => intersects(other.range, range));
    if (other) throw new FormError(`${pin} overlaps \`${other.name}\` (${other.size}).`);
  });
}

/** Digits, grouped in threes or not. `1,5` is no count. */
function readCount(text: string): number | undefined {
  return /^(\d{1,15}|\d{1,3}([, _]\d{3}){1,4})$/.test(text) ? Number(text.replace(/\D/g, "")) : undefined;
}

function readSize(name: string, size: string): SubnetSize {
  const hosts = readCount(size);
  if (hosts !== undefined) return { name, hosts };
  if (/^\/\d+$/.test(size) && Number(size.slice(1)) <= 128) return { name, length: Number(size.slice(1)) };
  throw new FormError(
    `\`${size}\` is no size for \`${name}\`. Write a number of hosts (200), a prefix (/24) or a range (10.0.4.0/24).`,
  );
}

function proposeCluster(form: PlannerForm, taken: Taken): Proposal {
  const nodes = readCount(form.nodes.trim());
  if (nodes === undefined || nodes >= 2 ** 32)
    throw new FormError("Write the number of worker nodes, such as 50.");
  if (!form.provider) throw new FormError("Choose a provider: a whole cluster is written for one.");
  const { manifests, unchecked } = suggestCluster({
    ...taken,
    name: form.clusterName.trim(),
    provider: form.provider,
    nodes,
    within: form.clusterWithin.trim() || undefined,
    dualStack: form.dualStack,
  });
  const [cluster] = show({ files: [{ path: "", text: manifests }] }).clusters;
  return { mode: "cluster", manifests, cluster, unchecked };
}
