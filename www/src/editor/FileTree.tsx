import { computed, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { ChevronDown, ChevronRight } from "lucide-preact";
import type { Severity } from "netfit";
import { useLayoutEffect, useRef } from "preact/hooks";
import { answer } from "../checker/analysis";
import { TextInput } from "../ui/Field";
import { scrollWithin } from "../ui/scroll";
import { activeFile, activePath, files } from "../workspace/store";
import type { FileKind } from "../workspace/workspace";
import { KINDS } from "./kinds";
import { foldersOf, isFolder, type TreeRow, treeRows } from "./tree";

/** Up to this many files need no search, and their folders start open. */
const FEW = 12;

/** By the path of each file that has a finding, and of each folder above it. */
const worstByPath = computed(() => {
  const worst = new Map<string, Severity>();
  for (const { locations, severity } of answer.value?.report.findings ?? []) {
    const file = locations[0]?.file ?? "";
    for (const path of [...foldersOf(file), file]) if (worst.get(path) !== "error") worst.set(path, severity);
  }
  return worst;
});

/** A part of its own, so that a new finding does not draw the whole tree again. */
function Dot({ path }: { path: string }) {
  const severity = useComputed(() => worstByPath.value.get(path)).value;
  return severity ? <span class={`dot ${severity}`} title={`Has a finding: ${severity}`} /> : null;
}

export function FileTree() {
  const query = useSignal("");
  const toggled = useSignal<Record<string, boolean>>({});
  const focused = useSignal("");
  const list = useRef<HTMLDivElement>(null);
  // As text, so that typing in a file does not draw the tree again.
  const listing = useComputed(() => JSON.stringify(files.value.map(({ path, kind }) => [path, kind])));
  const kinds = useComputed(() => new Map<string, FileKind>(JSON.parse(listing.value))).value;
  const active = useComputed(() => activeFile.value.path);

  useSignalEffect(() => {
    const above = foldersOf(active.value).map((folder) => [folder, true]);
    toggled.value = { ...toggled.peek(), ...Object.fromEntries(above) };
    focused.value = active.value;
    if (!active.value.toLowerCase().includes(query.peek().toLowerCase())) query.value = "";
  });

  const wanted = query.value.toLowerCase();
  const isOpen = (folder: string) => wanted !== "" || (toggled.value[folder] ?? kinds.size <= FEW);
  const rows = treeRows(
    [...kinds.keys()].filter((path) => path.toLowerCase().includes(wanted)),
    isOpen,
  );
  const current = rows.find(({ path }) => path === focused.value) ?? rows[0];
  const isActiveShown = rows.some(({ path }) => path === active.value);
  useLayoutEffect(
    () => scrollWithin(list.current, list.current?.querySelector("[aria-selected=true]")),
    [active.value, isActiveShown],
  );

  const choose = ({ path }: TreeRow) => {
    focused.value = path;
    if (isFolder(path)) toggled.value = { ...toggled.value, [path]: !isOpen(path) };
    else activePath.value = path;
  };
  const move = (event: KeyboardEvent) => {
    if (!current) return;
    const { path } = current;
    const at = rows.indexOf(current);
    const parent = rows.findIndex((row) => row.path === foldersOf(path).at(-1));
    const targets = {
      ArrowDown: at + 1,
      ArrowRight: at + 1,
      ArrowUp: at - 1,
      ArrowLeft: parent,
      Home: 0,
      End: rows.length - 1,
    };
    const to = targets[event.key as keyof typeof targets];
    if (to === undefined) return;
    event.preventDefault();
    if (isFolder(path) && event.key === (isOpen(path) ? "ArrowLeft" : "ArrowRight")) return choose(current);
    focused.value = rows[to]?.path ?? path;
    (list.current?.children[to] as HTMLElement | undefined)?.focus();
  };

  return (
    <div class="files">
      {kinds.size > FEW && (
        <TextInput
          aria-label="Find a file"
          placeholder="Find a file"
          value={query.value}
          onChange={(text) => {
            query.value = text;
          }}
        />
      )}
      {rows.length === 0 && <p class="muted">No path holds that.</p>}
      <div ref={list} role="tree" aria-label="Files" onKeyDown={move}>
        {rows.map((row) => {
          const kind = kinds.get(row.path);
          const Icon = kind ? KINDS[kind].Icon : isOpen(row.path) ? ChevronDown : ChevronRight;
          return (
            <button
              key={row.path}
              type="button"
              role="treeitem"
              title={row.path}
              aria-level={row.depth + 1}
              aria-expanded={kind ? undefined : isOpen(row.path)}
              aria-selected={row.path === active.value}
              tabIndex={row === current ? 0 : -1}
              style={{ "--depth": row.depth }}
              onClick={() => choose(row)}
            >
              <Icon /> <span class="clip">{row.name}</span>
              <Dot path={row.path} />
            </button>
          );
        })}
      </div>
    </div>
  );
}
