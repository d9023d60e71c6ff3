/** Splitting and joining. Both pin every row to its range first, so that nothing else moves. */
import type { ProposedSubnet } from "netfit";
import { cidrOf, contains, halvesOf, intersects, parseRange, sizeOf, supernetOf } from "../address/range";
import { MAX_PLANNED, type PlannerForm } from "../workspace/workspace";

type Rows = PlannerForm["rows"];
type Placed = (ProposedSubnet | null)[];

const pinned = (placed: Placed): Rows =>
  placed.map((subnet) => ({ name: subnet?.name ?? "", size: subnet?.cidr ?? "" }));

export function unusedName(rows: Rows, stem: string): string {
  const base = stem.replace(/-\d+$/, "");
  let number = 2;
  while (rows.some((row) => row.name === `${base}-${number}`)) number++;
  return rows.some((row) => row.name === stem) ? `${base}-${number}` : stem;
}

/** The rows with one cut in halves, if it can be. */
export function split(placed: Placed, index: number): Rows | undefined {
  const rows = pinned(placed);
  const row = rows[index];
  const range = row && parseRange(row.size);
  if (!range || sizeOf(range) < 2n || rows.length >= MAX_PLANNED) return undefined;
  const [low, high] = halvesOf(range);
  const halves = [
    { name: row.name, size: cidrOf(low) },
    { name: unusedName(rows, row.name), size: cidrOf(high) },
  ];
  return rows.toSpliced(index, 1, ...halves);
}

/** The rows with one doubled, taking in those that lie in its other half, if that stays within the range. */
export function join(placed: Placed, index: number, within: string): Rows | undefined {
  const rows = pinned(placed);
  const range = parseRange(rows[index]?.size ?? "");
  const outer = parseRange(within);
  if (!range || !outer || !contains(outer, supernetOf(range))) return undefined;
  const joined = supernetOf(range);
  return rows.flatMap((row, at) => {
    if (at === index) return { ...row, size: cidrOf(joined) };
    const other = parseRange(row.size);
    return other && intersects(other, joined) ? [] : row;
  });
}
