// The entry point in Node, where the module can be loaded on import.

import { readFileSync } from "node:fs";
import { initFromBytes } from "./core.js";

initFromBytes(readFileSync(new URL("./wasm/netfit_bg.wasm", import.meta.url)));

export * from "./index.js";
