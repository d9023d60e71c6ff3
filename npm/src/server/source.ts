// The one place where netfit's positions become the client's, and the reverse.

import type { Position, Range } from "vscode-languageserver";
import type { Location } from "../node.js";
import { lineStarts, utf16Offsets } from "../positions.js";

export type Span = Pick<Location, "line" | "column" | "endLine" | "endColumn">;

/** How long a text is in each unit that a client may count columns in. */
const WIDTHS = {
  "utf-8": (text: string) => Buffer.byteLength(text),
  "utf-16": (text: string) => text.length,
  "utf-32": (text: string) => [...text].length,
};

export type Encoding = keyof typeof WIDTHS;

/** The client lists its favourite first, and every client can count in UTF-16. */
export function chooseEncoding(offered: string[] = []): Encoding {
  return offered.find((name): name is Encoding => Object.hasOwn(WIDTHS, name)) ?? "utf-16";
}

/** A file as it was when it was checked. An offset is an index into `text`. */
export class Source {
  #starts?: number[];
  #offsets?: (line: number, column: number) => number;

  constructor(
    readonly uri: string,
    /** What netfit calls it. */
    readonly path: string,
    readonly text: string,
    private readonly encoding: Encoding,
  ) {}

  withText(text: string): Source {
    return new Source(this.uri, this.path, text, this.encoding);
  }

  #lineStart(line: number): number {
    this.#starts ??= lineStarts(this.text);
    return this.#starts[line] ?? this.text.length;
  }

  /** Without its ending. Lines count from 0 here, as the client's do. */
  lineText(line: number): string {
    return this.text.slice(this.#lineStart(line), this.#lineStart(line + 1)).replace(/\r?\n?$/, "");
  }

  /** The position of an index into a line's text. */
  position(line: number, index: number): Position {
    const start = this.#lineStart(line);
    return { line, character: WIDTHS[this.encoding](this.text.slice(start, start + index)) };
  }

  /** The index of a position into its line's text. */
  index({ line, character }: Position): number {
    let index = 0;
    let width = 0;
    for (const letter of this.lineText(line)) {
      width += WIDTHS[this.encoding](letter);
      if (width > character) break;
      index += letter.length;
    }
    return index;
  }

  endOfLine(line: number): Position {
    return this.position(line, this.lineText(line).length);
  }

  /** The whole text, with that of one line replaced. */
  replacingLine(line: number, replacement: string): string {
    const start = this.#lineStart(line);
    return this.text.slice(0, start) + replacement + this.text.slice(start + this.lineText(line).length);
  }

  range(span: Span): Range {
    return {
      start: this.#fromNetfit(span.line, span.column),
      end: this.#fromNetfit(span.endLine, span.endColumn),
    };
  }

  /** What to underline: a finding on a whole mapping marks its first line only. */
  firstLine(span: Span): Range {
    const { start, end } = this.range(span);
    return { start, end: end.line === start.line ? end : this.endOfLine(start.line) };
  }

  #fromNetfit(line: number, column: number): Position {
    this.#offsets ??= utf16Offsets(this.text);
    const index = Math.max(line, 1) - 1;
    return this.position(index, this.#offsets(line, column) - this.#lineStart(index));
  }
}

export function holds({ start, end }: Range, { line, character }: Position): boolean {
  return line === start.line && start.character <= character && character <= end.character;
}
