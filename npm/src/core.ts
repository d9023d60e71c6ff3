// Loads the WebAssembly module, and calls into it.

import { NetfitError } from "./error.js";
import type { ErrorKind } from "./types.js";
import instantiate, { initSync } from "./wasm/netfit.js";

let loaded = false;
let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly module, from beside this file unless `source` is given. Await it once before
 * any other call. Node needs no such call, and there it does nothing.
 */
export async function init(source?: string | URL | Response | ArrayBuffer | Uint8Array): Promise<void> {
  if (loaded) return;
  loading ??= instantiate({ module_or_path: source as Response }).then(
    () => {
      loaded = true;
    },
    (cause: unknown) => {
      loading = undefined;
      throw cause;
    },
  );
  await loading;
}

export function initFromBytes(module: Uint8Array<ArrayBuffer>): void {
  initSync({ module });
  loaded = true;
}

/** Half a surrogate pair, as an editor can hold in mid-edit, is no text to Rust. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}

function toJson(request: unknown): string {
  try {
    return JSON.stringify(request, wellFormed) ?? "null";
  } catch (cause) {
    throw new NetfitError("invalid", `the request cannot be written as JSON: ${cause}`);
  }
}

export function call<Answer>(binding: (...requests: string[]) => Answer, ...requests: unknown[]): Answer {
  if (!loaded) throw new NetfitError("invalid", "netfit is not loaded yet: `await init()` first");
  try {
    return binding(...requests.map(toJson));
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    const { kind, message } = thrown as { kind: ErrorKind; message: string };
    throw new NetfitError(kind, message);
  }
}
