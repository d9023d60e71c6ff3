import { type Hover, MarkupKind, type Position, type Range } from "vscode-languageserver";
import { describeRange, NetfitError } from "../node.js";
import { describeFacts, describeLayout } from "./describe.js";
import { clustersIn } from "./project.js";
import { describesBuild, mentionsKnownKind } from "./relevance.js";
import { holds, type Source } from "./source.js";
import type { View } from "./workspace.js";

function plain(value: string, range: Range): Hover {
  return { contents: { kind: MarkupKind.PlainText, value }, range };
}

/** A range that is part of a cluster's layout, which knows its origin and its reserved addresses. */
function layoutHover({ project, source }: View, position: Position): Hover | undefined {
  const here = clustersIn(project, source)
    .flatMap(({ ranges }) => ranges)
    .filter(
      ({ cidr, location }) =>
        cidr !== null && location.file === source.path && location.line === position.line + 1,
    )
    .filter(({ location }) => holds(source.firstLine(location), position));
  // A default is located at its nearest written parent, which may start with a written range.
  const written = here.filter(({ origin }) => origin !== "default");
  const ranges = written.length > 0 ? written : here;
  const text = [...new Set(ranges.map(describeLayout))].join("\n\n");
  return ranges[0] && plain(text, source.firstLine(ranges[0].location));
}

/** Any other range, such as the source of a security rule. */
function textHover(source: Source, position: Position): Hover | undefined {
  const index = source.index(position);
  const words = source.lineText(position.line).matchAll(/[\w.:/]+/g);
  const word = [...words].find((match) => match.index <= index && index <= match.index + match[0].length);
  if (!word || !(mentionsKnownKind(source.text) || describesBuild(source.path, source.text)))
    return undefined;
  const at = (offset: number): Position => source.position(position.line, word.index + offset);
  try {
    return plain(describeFacts(describeRange(word[0])), { start: at(0), end: at(word[0].length) });
  } catch (cause) {
    if (cause instanceof NetfitError) return undefined;
    throw cause;
  }
}

export function hover(view: View, position: Position): Hover | undefined {
  return layoutHover(view, position) ?? textHover(view.source, position);
}
