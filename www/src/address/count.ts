const exact = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export const formatExact = (count: number | bigint): string => exact.format(count);

/** Short enough for a label: exact below a million, and a power of two where words give out. */
export function formatCount(count: number | bigint): string {
  if (count < 1e6) return exact.format(count);
  if (count < 1e15) return compact.format(count);
  const power = String(Math.round(Math.log2(Number(count))));
  return `≈2${power.replace(/\d/g, (digit) => SUPERSCRIPTS.charAt(Number(digit)))}`;
}

/** netfit caps counts at 2^53 − 1. Past that, the block's own size is the better figure. */
export const formatUsable = (usable: number, size: bigint): string =>
  formatCount(usable === Number.MAX_SAFE_INTEGER ? size : usable);

export const plural = (count: number, noun: string): string =>
  `${exact.format(count)} ${noun}${count === 1 ? "" : "s"}`;
