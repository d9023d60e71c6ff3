// The place on a half-typed line where a range may go.

/** Indexes are into the line's text. */
export interface Blank {
  /** What has been typed of the range. */
  typed: string;
  start: number;
  end: number;
  /** The line with a value in the blank, and with the quote and bracket that it left open closed. */
  fill(value: string): string;
}

function closers(line: string, quote: string | undefined, after: string): [quote: string, bracket: string] {
  const isOpen = line.split("[").length > line.split("]").length;
  return [quote && !after.startsWith(quote) ? quote : "", isOpen ? "]" : ""];
}

/** A blank follows `key: `, `- `, `[` or `,`, and holds nothing but the start of a range. */
export function blankAt(line: string, index: number): Blank | undefined {
  let start = index;
  while (/[\da-f.:/]/i.test(line.charAt(start - 1))) start--;
  const end = index + line.slice(index).search(/[^\da-f.:/]|$/i);
  const [before, after] = [line.slice(0, start), line.slice(end)];
  const quote = /["']$/.exec(before)?.[0];
  const lead = quote ? before.slice(0, -1) : before;
  const follows = /[:-]$/.test(lead.trimEnd()) ? lead.endsWith(" ") : /(^|[[,])$/.test(lead.trimEnd());
  if (!follows || !/^($|[\s"',\]}])/.test(after)) return undefined;

  const [closingQuote, closingBracket] = closers(line, quote, after);
  const comment = after.search(/\s#|$/);
  const rest = closingQuote + after.slice(0, comment) + closingBracket;
  return { typed: line.slice(start, index), start, end, fill: (value) => before + value + rest };
}
