/** All of netfit runs here, off the main thread. */
import { expose } from "comlink";
import {
  type ClusterLayout,
  type ClusterPlan,
  type Contents,
  guessRole,
  type IpsRequest,
  init,
  isSecretName,
  list,
  providers,
  suggestIps,
  survey,
  uncheckedPages,
  variables,
  Workspace,
} from "netfit";
import type { WorkFile } from "../workspace/workspace";
import { edited, filesOf, inputOf, outcomeOf, type Sources, valuesInFiles } from "./input";
import { insertion, propose } from "./propose";
import { type Packed, packer, unpacker } from "./repeats";
import { forStorage } from "./secrets";
import { forLink } from "./sharing";

const workspace = new Workspace({ surface: "playground" });

const unpackFiles = unpacker<WorkFile>();
const [packLayouts, packPlans] = [packer<ClusterLayout>(), packer<ClusterPlan>()];

function analyseAll(files: Packed<WorkFile>, settings: Omit<Sources, "files">) {
  const sources = { ...settings, files: unpackFiles(files) };
  const input = { ...inputOf(sources), previous: filesOf(sources, "previous") };
  const inFiles = valuesInFiles(sources);
  const found = variables([...input.files, ...input.previous].filter(({ text }) => text.includes("${")));
  const named = input.config?.inventories?.map(({ path }) => path) ?? [];
  const { layout, plan, ...rest } = workspace.analyse(input);
  return {
    ...rest,
    variables: found.map((it) => ({ ...it, secret: isSecretName(it.name), given: inFiles.get(it.name) })),
    missingInventories: named.filter((path) => !input.inventories.some((file) => file.path.endsWith(path))),
    layout: { ...layout, clusters: packLayouts(layout.clusters) },
    plan: { ...plan, clusters: packPlans(plan.clusters) },
  };
}

const answering =
  <Args extends unknown[], Answer>(ask: (...args: Args) => Answer) =>
  (...args: Args) =>
    outcomeOf(() => ask(...args));

const api = {
  start: () =>
    init().catch(() => {
      throw new Error("netfit could not be loaded");
    }),
  analyse: answering(analyseAll),
  list: answering((sources: Sources) => list(inputOf(sources)).ranges),
  propose: answering(propose),
  insertion: answering(insertion),
  freeAddresses: answering((wish: IpsRequest, sources: Sources) =>
    suggestIps({ ...inputOf(sources), ...wish }),
  ),
  forLink: answering(forLink),
  forStorage,
  edited,
  survey: (contents: Contents) =>
    survey({ ...contents, files: contents.files.map(({ path, text }) => ({ path, text })) }),
  guessRole,
  providers,
  uncheckedPages: () => uncheckedPages({ surface: "playground" }),
};

export type Checker = {
  [Name in keyof typeof api]: (
    ...args: Parameters<(typeof api)[Name]>
  ) => Promise<ReturnType<(typeof api)[Name]>>;
};

expose(api);
