import { computed, effect, signal } from "@preact/signals";
import { attempt } from "../attempt";

const KEY = "netfit.v1.theme";

const system = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(system.matches);
system.addEventListener("change", () => {
  systemIsDark.value = system.matches;
});

const chosen = signal(attempt(() => localStorage.getItem(KEY)));

export const isDark = computed(() => (chosen.value ? chosen.value === "dark" : systemIsDark.value));

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

export function toggleTheme(): void {
  const theme = isDark.value ? "light" : "dark";
  chosen.value = theme;
  attempt(() => localStorage.setItem(KEY, theme));
}
