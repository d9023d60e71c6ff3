import { Cloud, Download, FileCode, History, Plus, Settings2, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { answer } from "../checker/analysis";
import { worstOf } from "../map/blocks";
import { Button, CopyButton } from "../ui/Button";
import { Select } from "../ui/Field";
import { Tabs } from "../ui/Tabs";
import { activeFile, activePath, addFile, closeFile, editFile, files } from "../workspace/store";
import { download } from "../workspace/transfer";
import { FILE_KINDS, type FileKind, fileOf, type WorkFile } from "../workspace/workspace";
import "./editor.css";
import { mountEditor } from "./mount";

const KINDS = {
  manifest: { name: "Manifests", Icon: FileCode, path: "manifests.yaml" },
  previous: { name: "Previous state", Icon: History, path: "previous.yaml" },
  inventory: { name: "Inventory", Icon: Cloud, path: "inventory.json" },
  config: { name: "Configuration", Icon: Settings2, path: "netfit.toml" },
};

const kindOptions = FILE_KINDS.map((kind): [FileKind, string] => [kind, KINDS[kind].name]);

export const addEmptyFile = (kind: FileKind): void => addFile(fileOf(KINDS[kind].path, "", kind));

export function EditorPane() {
  const file = activeFile.value;
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mountEditor(host.current as HTMLElement), []);
  return (
    <section id="source" class="pane" aria-label="Editor">
      <div class="bar">
        <Tabs
          label="Files"
          tabs={files.value.map((file) => ({ id: file.path, content: <FileName file={file} /> }))}
          current={file.path}
          onChoose={(path) => {
            activePath.value = path;
          }}
        />
        <AddMenu />
      </div>
      <div class="editor" ref={host} />
      <div class="bar foot">
        <Select
          label="Read this file as"
          value={file.kind}
          options={kindOptions}
          onChange={(kind) => editFile(file.path, { kind })}
        />
        <small id="editor-keys" class="clip">
          Esc, then Tab, leaves the editor
        </small>
        <CopyButton label="Copy this file" bare text={() => file.text} />
        <Button icon={Download} label="Download this file" bare onClick={() => download(file)} />
        <Button icon={Trash2} label="Close this file" bare onClick={() => closeFile(file)} />
      </div>
    </section>
  );
}

function AddMenu() {
  const menu = useRef<HTMLDivElement>(null);
  const button = useRef<HTMLButtonElement>(null);
  const placeMenu = () => {
    const { bottom = 0, right = 0 } = button.current?.getBoundingClientRect() ?? {};
    menu.current?.style.setProperty("inset", `${bottom + 4}px ${innerWidth - right}px auto auto`);
  };
  const add = (kind: FileKind) => {
    menu.current?.hidePopover();
    addEmptyFile(kind);
  };
  return (
    <div class="add-file">
      <button
        ref={button}
        type="button"
        class="button bare quiet"
        title="Add a file"
        popoverTarget="file-kinds"
        onClick={placeMenu}
      >
        <Plus />
      </button>
      <div ref={menu} id="file-kinds" popover="auto">
        {FILE_KINDS.map((kind) => (
          <Button
            key={kind}
            icon={KINDS[kind].Icon}
            label={KINDS[kind].name}
            look="quiet"
            onClick={() => add(kind)}
          />
        ))}
      </div>
    </div>
  );
}

function FileName({ file }: { file: WorkFile }) {
  const { Icon } = KINDS[file.kind];
  const worst = worstOf(
    answer.value?.report.findings.filter(({ locations }) => locations[0]?.file === file.path) ?? [],
  );
  return (
    <>
      <Icon /> {file.path}
      {worst && <span class={`dot ${worst}`} title={`Has a finding: ${worst}`} />}
    </>
  );
}
