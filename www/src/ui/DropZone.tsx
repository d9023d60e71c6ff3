import { useSignal } from "@preact/signals";
import { FileUp } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { openFiles } from "../workspace/transfer";

/** Takes files dropped anywhere on the page, before the editor can paste them into the open file. */
export function DropZone() {
  const depth = useSignal(0);
  useEffect(() => {
    const stop = new AbortController();
    const onFiles = (
      type: "dragenter" | "dragleave" | "dragover" | "drop",
      handle?: (files: File[]) => void,
    ) => {
      const listener = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        handle?.([...event.dataTransfer.files]);
      };
      addEventListener(type, listener, { capture: true, signal: stop.signal });
    };
    onFiles("dragenter", () => depth.value++);
    onFiles("dragleave", () => depth.value--);
    onFiles("dragover");
    onFiles("drop", (files) => {
      depth.value = 0;
      void openFiles(files);
    });
    return () => stop.abort();
  }, []);
  if (depth.value <= 0) return null;
  return (
    <div class="drop empty">
      <FileUp />
      <h2>Drop manifests, inventories or netfit.toml</h2>
      <p>They open beside your files, and stay in this browser.</p>
    </div>
  );
}
