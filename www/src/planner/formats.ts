import type { ProposedSubnet } from "netfit";
import { stringify } from "yaml";
import { firstOf, lastOf, parseRange } from "../address/range";

function table(subnets: ProposedSubnet[]): string[][] {
  const rows = subnets.map(({ name, cidr, usable }) => {
    const range = parseRange(cidr);
    return [name, cidr, range ? firstOf(range) : "", range ? lastOf(range) : "", String(usable)];
  });
  return [["Name", "Range", "First", "Last", "Usable"], ...rows];
}

/** A spreadsheet would run a cell that starts like a formula. */
function csvCell(cell: string): string {
  const text = cell.replace(/^[=+\-@]/, "'$&");
  return /[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const FORMATS: Record<string, (subnets: ProposedSubnet[]) => string> = {
  YAML: (subnets) =>
    stringify(
      subnets.map(({ name, cidr }) => ({ name, cidr })),
      { version: "1.1" },
    ),
  JSON: (subnets) => `${JSON.stringify(subnets, null, 2)}\n`,
  CSV: (subnets) =>
    table(subnets)
      .map((row) => `${row.map(csvCell).join(",")}\n`)
      .join(""),
  Markdown: (subnets) =>
    table(subnets)
      .map((row) => row.map((cell) => cell.replace(/[|<\\]/g, "\\$&")))
      .toSpliced(1, 0, ["---", "---", "---", "---", "---:"])
      .map((row) => `| ${row.join(" | ")} |\n`)
      .join(""),
};
