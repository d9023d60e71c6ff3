// Ranges in words, for hovers and hints. It is plain text, so that no name can turn into markup.

import type { AddressLayout, RangeFacts, RangeLayout, RangeOrigin } from "../node.js";

const ORIGINS: Record<RangeOrigin, string> = {
  written: "written in the manifest",
  default: "a default",
  variable: "a variable",
  inventory: "the inventory",
  status: "the object's status",
  unknown: "unknown",
};

export function count(addresses: number): string {
  return addresses === Number.MAX_SAFE_INTEGER ? "at least 2^53 − 1" : addresses.toLocaleString("en");
}

export function describeOrigin({ origin, originNote }: RangeLayout | AddressLayout): string {
  return `Origin: ${ORIGINS[origin]}${originNote ? ` (${originNote})` : ""}`;
}

export function titleOf({ role, name }: RangeLayout): string {
  return name === "" || name === role ? role : `${role} ${name}`;
}

export function describeLayout(range: RangeLayout): string {
  const need = range.role === "network" ? "Taken by subnets" : "Needed at the peak";
  const lines = [
    `${titleOf(range)}: ${range.cidr ?? "unknown"}`,
    range.first !== null && `First: ${range.first}`,
    range.last !== null && `Last: ${range.last}`,
    range.usable !== null && `Usable: ${count(range.usable)}`,
    range.needed !== null && `${need}: ${count(range.needed)}`,
    range.largestFree !== null && `Largest free block: ${range.largestFree}`,
    describeOrigin(range),
  ];
  return lines.filter(Boolean).join("\n");
}

export function describeFacts({ cidr, first, last, size }: RangeFacts): string {
  return `${cidr}\nFirst: ${first}\nLast: ${last}\nAddresses: ${count(size)}`;
}
