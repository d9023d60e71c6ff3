/** Which clusters the map draws. */
import { computed, signal } from "@preact/signals";
import { layout } from "../checker/analysis";
import { clusterKey } from "./blocks";

export const ALL_CLUSTERS = "*";

/** With more, the map would be mostly columns. */
export const MOST_TOGETHER = 6;

export const clusterChoice = signal("");

export const clusters = computed(() => layout.value?.clusters ?? []);

export const chosenClusters = computed(() => {
  if (clusterChoice.value === ALL_CLUSTERS) return clusters.value.slice(0, MOST_TOGETHER);
  const chosen = clusters.value.find((cluster) => clusterKey(cluster) === clusterChoice.value);
  return chosen ? [chosen] : clusters.value.slice(0, 1);
});
