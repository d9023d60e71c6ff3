import { apart, call, type InFolder, instanceNumber } from "./core.js";
import type * as api from "./types.js";
import * as wasm from "./wasm/netfit.js";

/** What the core holds of an input. */
interface Sent {
  instance: number;
  /** All but the files, as JSON. */
  settings: string;
  files: api.File[];
  /** The inventories and the previous state. */
  others: api.File[];
}

let lastId = 0;

const copies = (files: api.File[] = []): api.File[] => files.map(({ path, text }) => ({ path, text }));

const areAlike = (ones: api.File[], others: api.File[], key: keyof api.File): boolean =>
  ones.length === others.length && ones.every((file, position) => file[key] === others[position]?.[key]);

/** Every cluster by its number, in order: a changed one from `fresh`, and the others as they were. */
function renewed<Cluster>(
  before: Map<number, Cluster>,
  news: api.News,
  fresh: Cluster[],
): Map<number, Cluster> {
  const changed = new Map(news.changed.map((number, position) => [number, fresh[position]]));
  return new Map(news.all.map((number) => [number, (changed.get(number) ?? before.get(number)) as Cluster]));
}

/**
 * For asking about the same files again and again, as an editor does. Each call takes the whole input and gives what
 * the function of its name would, but reads only what has changed since the last. Close it to free its memory.
 */
export class Workspace {
  readonly #id = ++lastId;
  readonly #surface: api.Surface;
  #sent: Sent | undefined;
  #layouts = new Map<number, api.ClusterLayout>();
  #plans = new Map<number, api.ClusterPlan>();

  constructor(options: { surface?: api.Surface } = {}) {
    this.#surface = options.surface ?? "commandLine";
  }

  check(input: InFolder<api.Input>): api.Report {
    return call(wasm.workspace_check, this.#holding(input));
  }

  /** `show`, for the clusters that have a range or an address in this file. */
  showFile(input: InFolder<api.Input>, path: string): api.Layout {
    return call(wasm.workspace_show_file, this.#holding(input), path);
  }

  /** A cluster that has not changed is the same object as in the last answer, so leave those as they are. */
  analyse(input: InFolder<api.Input>): api.Analysis {
    const id = this.#holding(input);
    const news: api.News = call(wasm.workspace_news, id);
    this.#layouts = renewed(this.#layouts, news, news.layout.clusters);
    this.#plans = renewed(this.#plans, news, news.plan.clusters);
    return {
      report: call(wasm.workspace_check, id),
      layout: { ...news.layout, clusters: [...this.#layouts.values()] },
      plan: { ...news.plan, clusters: [...this.#plans.values()] },
      networks: call(wasm.workspace_networks, id),
    };
  }

  complete(input: InFolder<api.Input>, written: api.WrittenRange): api.Completion[] {
    return call(wasm.workspace_complete, this.#holding(input), written);
  }

  close(): void {
    this.#sent = undefined;
    call(wasm.workspace_close, this.#id);
  }

  /** Brings the core up to date, and returns the number that it knows this workspace by. */
  #holding(input: InFolder<api.Input>): number {
    const { files, inventories = [], previous = [], ...settings } = input;
    const before = this.#sent;
    const now: Sent = {
      instance: instanceNumber(),
      settings: JSON.stringify([settings, inventories.length]),
      files: copies(files),
      others: copies([...inventories, ...previous]),
    };
    this.#sent = undefined;
    if (
      before?.instance === now.instance &&
      before.settings === now.settings &&
      areAlike(before.files, now.files, "path") &&
      areAlike(before.others, now.others, "path") &&
      areAlike(before.others, now.others, "text")
    ) {
      for (const [position, { text }] of now.files.entries()) {
        if (text !== before.files[position]?.text) call(wasm.workspace_edit, this.#id, position, text);
      }
    } else {
      call(wasm.workspace_open, this.#id, ...apart(input), this.#surface);
    }
    this.#sent = now;
    return this.#id;
  }
}
