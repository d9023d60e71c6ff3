// The next free range. A stand-in makes the half-typed line parse, and the core says what could take its place.

import { type CompletionItem, CompletionItemKind, type Position } from "vscode-languageserver";
import { blankAt } from "./blank.js";
import { count } from "./describe.js";
import { inputOf } from "./project.js";
import type { View } from "./workspace.js";

/** A documentation range of the family that is being typed. */
const standInFor = (typed: string): string => (/[:a-f]/i.test(typed) ? "2001:db8::/64" : "198.51.100.0/24");

export function completions({ project, source }: View, position: Position): CompletionItem[] {
  const { line } = position;
  const lineText = source.lineText(line);
  const blank = blankAt(lineText, source.index(position));
  if (!blank) return [];

  const text = standInFor(blank.typed);
  const filled = source.withText(source.replacingLine(line, blank.fill(text)));
  const input = inputOf(new Map(project.sources).set(filled.path, filled).values(), project.facts);
  const column = [...lineText.slice(0, blank.start)].length + 1;
  const range = { start: source.position(line, blank.start), end: source.position(line, blank.end) };
  return project.checker
    .complete(input, { file: filled.path, line: line + 1, column, text })
    .map(({ role, usable, edit }, rank) => ({
      label: edit.text,
      kind: CompletionItemKind.Value,
      detail: `next free ${role} range, ${count(usable)} usable`,
      sortText: String(rank),
      textEdit: { range, newText: edit.text },
    }));
}
