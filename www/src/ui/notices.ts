import { signal } from "@preact/signals";

export interface Notice {
  text: string;
  /** An error stays until it is dismissed. */
  tone?: "error";
  action?: { label: string; run: () => void };
}

const MOST_SHOWN = 3;
const SECONDS_SHOWN = 12;

export const notices = signal<Notice[]>([]);

export function notify(notice: Notice): void {
  notices.value = [...notices.peek().filter(({ text }) => text !== notice.text), notice].slice(-MOST_SHOWN);
  if (notice.tone !== "error") setTimeout(() => dismiss(notice), SECONDS_SHOWN * 1000);
}

export function dismiss(notice: Notice): void {
  notices.value = notices.value.filter((other) => other !== notice);
}

export function dismissAll(): void {
  notices.value = [];
}
