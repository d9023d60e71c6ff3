/** Files from and to the user's machine. */
import { notify } from "../ui/notices";
import { addFile } from "./store";
import { FILE_LIMIT_TEXT, fileOf, MAX_FILE_BYTES, type WorkFile } from "./workspace";

export async function openFiles(chosen: File[]): Promise<void> {
  for (const file of chosen) {
    const refuse = (reason: string) =>
      notify({ tone: "error", text: `${file.name} was not opened: ${reason}. Your files are unchanged.` });
    if (file.size > MAX_FILE_BYTES) {
      refuse(`it is larger than ${FILE_LIMIT_TEXT}`);
      continue;
    }
    try {
      addFile(fileOf(file.name, new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer())));
    } catch (error) {
      refuse(error instanceof TypeError ? "it is not UTF-8 text" : "it is a folder, or cannot be read");
    }
  }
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
