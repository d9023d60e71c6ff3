// netfit counts lines and columns from 1, and columns in Unicode scalar values. JavaScript does not.

/** Where each line starts, as an index into the string. */
export function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (ending) => ending.index + ending[0].length)];
}

/**
 * Returns a function from a line and column in an answer to an index into `text`. A position past the
 * end of its line, or of the text, gives that end.
 */
export function utf16Offsets(text: string): (line: number, column: number) => number {
  const starts = lineStarts(text);
  if (text.startsWith("\ufeff")) starts[0] = 1;
  // Without a surrogate pair a column is a plain offset, which keeps a file of one long line quick.
  const hasPairs = /[\u{10000}-\u{10ffff}]/u.test(text);
  return (line, column) => {
    let offset = starts[Math.max(line, 1) - 1] ?? text.length;
    const next = starts[Math.max(line, 1)];
    const end =
      next === undefined ? text.length : next - (text.startsWith("\r\n", next - 2) && next > 1 ? 2 : 1);
    if (!hasPairs) return Math.min(offset + Math.max(column - 1, 0), end);
    for (let at = 1; at < column && offset < end; at++) {
      offset += (text.codePointAt(offset) ?? 0) > 0xffff ? 2 : 1;
    }
    return offset;
  };
}
