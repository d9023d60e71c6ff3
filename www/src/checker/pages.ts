import type { RulePage } from "netfit";
import { checker } from "./client";
import type { Outcome } from "./input";

type Page = Pick<RulePage, "id" | "doc"> & { severity: RulePage["severity"] | "unchecked" };

/** Of the rules, and of the ids of unchecked entries. The first call downloads them. */
export async function loadPages(): Promise<Outcome<Page[]>> {
  try {
    const [{ rules }, unchecked] = await Promise.all([import("netfit/rules"), checker.uncheckedPages()]);
    return { answer: [...rules(), ...unchecked.map((page): Page => ({ ...page, severity: "unchecked" }))] };
  } catch {
    return { problem: "The rule pages could not be loaded. Reload the page." };
  }
}
