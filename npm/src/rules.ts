// Apart from the WebAssembly module, so that a site can load the pages only when they are asked for.

import { PAGES } from "./pages.js";
import type { RulePage } from "./types.js";

/** Every rule, with its page. */
export function rules(): RulePage[] {
  return structuredClone(PAGES);
}
