/** Files from and to the user's machine. */

import { plural } from "../address/count";
import { attempt } from "../attempt";
import { checker } from "../checker/client";
import { notify } from "../ui/notices";
import { plain, showPanel } from "../ui/view";
import { addFile, edit, variableValues } from "./store";
import { FILE_LIMIT_TEXT, fileOf, MAX_FILE_BYTES, type WorkFile } from "./workspace";

const VARIABLE_FILE = /\.env(rc)?$|^\.env\.|^clusterctl\.ya?ml$/i;

export async function openFiles(chosen: File[]): Promise<void> {
  for (const file of chosen) {
    const refuse = (reason: string) =>
      notify({ tone: "error", text: `${file.name} was not opened: ${reason}. Your files are unchanged.` });
    if (file.size > MAX_FILE_BYTES) {
      refuse(`it is larger than ${FILE_LIMIT_TEXT}`);
      continue;
    }
    const bytes = await file.arrayBuffer().catch(() => undefined);
    const text = bytes && attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    if (text === undefined) refuse(bytes ? "it is not UTF-8 text" : "it is a folder, or cannot be read");
    else if (VARIABLE_FILE.test(file.name)) await takeVariables(file.name, text);
    else addFile(fileOf(file.name, text));
  }
}

async function takeVariables(name: string, text: string): Promise<void> {
  const { answer, problem } = await checker.parseVariables(text, name);
  if (!answer) return notify({ tone: "error", text: plain(problem) });
  edit({ variables: { ...variableValues.value, ...answer } });
  showPanel("variables");
  notify({ text: `Took ${plural(Object.keys(answer).length, "variable")} from ${name}.` });
}

export function chooseFiles(): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () => openFiles([...(input.files ?? [])]));
  input.click();
}

export function download(file: WorkFile): void {
  const href = URL.createObjectURL(new Blob([file.text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file.path }).click();
  URL.revokeObjectURL(href);
}
