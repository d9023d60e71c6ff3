/** What netfit says about the open files, kept up to date as they change. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { ClusterLayout, ClusterPlan, Fix, Layout } from "netfit";
import { notify } from "../ui/notices";
import { fixLabel } from "../ui/view";
import { rewriteFiles } from "../workspace/files";
import { files, generation, variableValues, workspace } from "../workspace/store";
import type { WorkFile } from "../workspace/workspace";
import { checker, LOAD_FAILURE } from "./client";
import type { Sources } from "./input";
import { latestOnly } from "./latestOnly";
import { packer, unpacker } from "./repeats";

const packFiles = packer<WorkFile>();
const [unpackLayouts, unpackPlans] = [unpacker<ClusterLayout>(), unpacker<ClusterPlan>()];

async function ask({ files, ...settings }: Sources) {
  const { answer, problem } = await checker.analyse(packFiles(files), settings);
  if (!answer) return { answer, problem };
  const layout = { ...answer.layout, clusters: unpackLayouts(answer.layout.clusters) };
  const plan = { ...answer.plan, clusters: unpackPlans(answer.plan.clusters) };
  return { answer: { ...answer, layout, plan }, problem };
}

type Analysis = Awaited<ReturnType<typeof ask>> & { sources: Sources; generation: number };

const latest = signal<Analysis | undefined>(undefined);
const lastDrawn = signal<{ layout: Layout; generation: number } | undefined>(undefined);

const isRepository = computed(() => workspace.value.isRepository);

export const sources = computed(
  (): Sources => ({ files: files.value, variables: variableValues.value, isRepository: isRepository.value }),
);
export const analysis = computed(() =>
  latest.value?.generation === generation.value ? latest.value : undefined,
);
export const answer = computed(() => analysis.value?.answer);
export const isCurrent = computed(() => analysis.value?.sources === sources.value);

/** While the text is half typed, the last layout that could be read. */
export const layout = computed(() =>
  lastDrawn.value?.generation === generation.value ? lastDrawn.value.layout : undefined,
);
export const isLayoutOld = computed(() => layout.value !== answer.value?.layout);

export const providers = signal<string[]>([]);

const analyse = latestOnly(async () => {
  const asked = { sources: sources.peek(), generation: generation.peek() };
  const outcome = await ask(asked.sources).catch(() => ({ problem: LOAD_FAILURE, answer: undefined }));
  const { answer } = outcome;
  const isReadable = !answer?.report.findings.some((finding) => finding.rule === "malformed-yaml");
  batch(() => {
    latest.value = { ...outcome, ...asked } as Analysis;
    if (answer && (isReadable || !layout.value?.clusters.length)) {
      lastDrawn.value = { layout: answer.layout, generation: asked.generation };
    }
  });
});

export async function keepAnalysing(): Promise<void> {
  effect(() => {
    if (sources.value && generation.value > 0) analyse();
  });
  try {
    providers.value = await checker.providers();
  } catch {
    notify({ tone: "error", text: LOAD_FAILURE });
  }
}

/** Applies a fix of the analysis on show, unless the text has moved on since. */
export async function applyFix(fix: Fix): Promise<void> {
  const basis = analysis.value?.sources;
  const touched = basis?.files.filter((file) => fix.edits.some((edit) => edit.file === file.path)) ?? [];
  const edited = await checker.edited(touched, fix.edits);
  if (basis !== sources.value) return notify({ text: "The text has changed, so that fix was not applied." });
  rewriteFiles(`Fixed: ${fixLabel(fix)}.`, edited);
}
