import { signal } from "@preact/signals";
import type { Location } from "netfit";
import { activePath } from "../workspace/store";

/** The place that the editor should select next. */
export const revealed = signal<{ location: Location; focus: boolean } | undefined>(undefined);

/** Without `focus`, the keyboard and the page's scroll position stay where they are. */
export function reveal(location: Location, focus = true): void {
  activePath.value = location.file;
  revealed.value = { location, focus };
}
