import { wrap } from "comlink";
import { notify } from "../ui/notices";
import type { Checker } from "./worker";

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });

export const LOAD_FAILURE = "netfit could not be loaded, so nothing is checked. Reload the page.";

worker.addEventListener("error", () => notify({ tone: "error", text: LOAD_FAILURE }));

export const checker = wrap<Checker>(worker);
