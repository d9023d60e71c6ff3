import { computed, effect, signal } from "@preact/signals";
import { cidrOf, largestBlockOf, type Range } from "../address/range";
import { providers, sources } from "../checker/analysis";
import { checker } from "../checker/client";
import type { Outcome } from "../checker/input";
import { latestOnly } from "../checker/latestOnly";
import type { Proposal } from "../checker/propose";
import { chosenClusters } from "../map/clusters";
import { panel, showPanel } from "../ui/view";
import { edit, workspace } from "../workspace/store";
import { FIRST_PLAN, MAX_PLANNED, type PlannerForm } from "../workspace/workspace";
import { unusedName } from "./rows";

const saved = computed(() => workspace.value.planner);

/** Until the user changes it, the form follows the cluster on the map. */
export const form = computed((): PlannerForm => {
  if (saved.value) return saved.value;
  const [cluster] = chosenClusters.value;
  const network = cluster?.ranges.find((range) => range.role === "network" && range.first !== null);
  const provider = providers.value.find((provider) => provider === cluster?.provider) ?? "";
  return { ...FIRST_PLAN, provider, within: network?.cidr ?? FIRST_PLAN.within };
});

export function changeForm(change: Partial<PlannerForm>): void {
  edit({ planner: { ...form.value, ...change } });
}

const latest = signal<{ outcome: Outcome<Proposal>; form: PlannerForm } | undefined>(undefined);

export const outcome = computed(() =>
  panel.value === "planner" && latest.value?.form.mode === form.value.mode ? latest.value.outcome : undefined,
);

/** Whether the outcome answers the form as it now stands. */
export const isSettled = computed(() => latest.value?.form === form.value);

const propose = latestOnly(async () => {
  const asked = form.peek();
  latest.value = { outcome: await checker.propose(asked, sources.peek()), form: asked };
});

export function keepProposing(): void {
  effect(() => {
    if (panel.value === "planner" && form.value && sources.value) propose();
  });
}

export function planWithin(range: Range): void {
  changeForm({ mode: "subnets", within: cidrOf(largestBlockOf(range)) });
  showPanel("planner");
}

export function addRow(size: string): void {
  const { rows } = form.value;
  if (rows.length < MAX_PLANNED) changeForm({ rows: [...rows, { name: unusedName(rows, "subnet"), size }] });
}
