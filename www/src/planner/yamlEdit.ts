/** Writes one value into YAML text, and leaves every other byte alone. */
import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";

export type Path = (string | number)[];

/** `root` is a node parsed from `text`. A number in the path that is past its list's end appends. */
export function setIn(text: string, root: Node, path: Path, value: unknown): string {
  const [step, ...rest] = path;
  const splice = (from: number, to: number, added: string) => text.slice(0, from) + added + text.slice(to);
  const [start = 0, end = 0] = root.range ?? [];

  if (step === undefined || !isCollection(root)) {
    if (step !== undefined && !(isScalar(root) && root.value === null)) {
      throw new Error(`\`${text.slice(start, end).slice(0, 40)}\` stands where \`${step}\` would go`);
    }
    const written = inline(nested(path, value));
    if (start === end) {
      const afterColon = text.slice(0, start).trimEnd().length;
      return splice(afterColon, afterColon, ` ${written}`);
    }
    // A block list may sit at its key's own indentation, where an inline value may not.
    const isBlock = isCollection(root) && !root.flow;
    return splice(start, contentEnd(text, root), isBlock ? block(value, indentAt(text, start)) : written);
  }

  const child: unknown = root.get(step, true);
  if (isNode(child)) return setIn(text, child, rest, value);
  if (isSeq(root) !== (typeof step === "number")) throw new Error(`\`${step}\` has no place in that field`);

  const entry = nested(path, value);
  const last = contentEnd(text, root);
  if (!root.flow) {
    const indent = indentAt(text, start);
    const lineEnd = text.includes("\n", last) ? text.indexOf("\n", last) : text.length;
    return splice(lineEnd, lineEnd, `\n${indent}${block(entry, indent)}`);
  }
  const member = inline(entry).slice(1, -1);
  const item = lastItem(root);
  const at = item ? contentEnd(text, item) : start + 1;
  return splice(at, at, item ? `, ${member}` : member);
}

const nested = (path: Path, value: unknown): unknown =>
  path.reduceRight((inner, step) => (typeof step === "number" ? [inner] : { [step]: inner }), value);

/** JSON is YAML too, and keeps a JSON file valid. */
const inline = (value: unknown): string =>
  JSON.stringify(value, null, 1)
    .replace(/,\n\s*/g, ", ")
    .replace(/\n\s*/g, "");

const block = (value: unknown, indent: string): string =>
  stringify(value, { version: "1.1" }).trimEnd().replaceAll("\n", `\n${indent}`);

const indentAt = (text: string, offset: number): string =>
  " ".repeat(offset - text.lastIndexOf("\n", offset - 1) - 1);

function lastItem(collection: YAMLMap | YAMLSeq): Node | undefined {
  const item = isMap(collection) ? collection.items.at(-1)?.value : collection.items.at(-1);
  return isNode(item) ? item : undefined;
}

/** Where a node's own text ends, before the comments and blank lines that follow it. */
function contentEnd(text: string, node: Node): number {
  const item = isCollection(node) && !node.flow ? lastItem(node) : undefined;
  return item ? contentEnd(text, item) : text.slice(0, node.range?.[1]).trimEnd().length;
}
