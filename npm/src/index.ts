import { apart, call, type InFolder } from "./core.js";
import type * as api from "./types.js";
import * as wasm from "./wasm/netfit.js";

export { type InFolder, init } from "./core.js";
export { type ErrorKind, NetfitError } from "./error.js";
export { utf16Offsets } from "./positions.js";
export { rules } from "./rules.js";
export type * from "./types.js";
export { Workspace } from "./workspace.js";

/** Will this network work? */
export function check(input: InFolder<api.Input>): api.Report {
  return call(wasm.check, ...apart(input));
}

/** Which addresses will it really use, and where does each come from? */
export function show(input: InFolder<api.Input>): api.Layout {
  return call(wasm.show, ...apart(input));
}

/** What will be created, what adopted, and what deleted with the cluster? */
export function plan(input: InFolder<api.Input>): api.Plan {
  return call(wasm.plan, ...apart(input));
}

/** Every range and address in use, as one table. With `previous` in the input, only what differs. */
export function list(input: InFolder<api.Input>, options: api.ListOptions = {}): api.Listing {
  return call(wasm.list, ...apart(input), options);
}

/** Could these clusters be peered? The findings are their conflicts. */
export function connect(input: InFolder<api.Input>, options: api.ConnectOptions): api.Report {
  return call(wasm.connect, ...apart(input), options);
}

/** `check`, `show` and `plan` from one reading of the input. `surface` words the advice. */
export function analyse(input: InFolder<api.Input>, options: { surface?: api.Surface } = {}): api.Analysis {
  return call(wasm.analyse, ...apart(input), options.surface ?? "commandLine");
}

/** Applies the findings' fixes. Those that change a written value are applied only with `overwrite`. */
export function fix(input: InFolder<api.Input>, options: { overwrite?: boolean } = {}): api.Fixed {
  return call((json, folder) => wasm.fix(json, folder, options.overwrite === true), ...apart(input));
}

/** The smallest free blocks that hold what is asked. */
export function suggestSubnets(request: InFolder<api.SubnetsRequest>): api.SubnetsProposal {
  return call(wasm.suggest_subnets, ...apart(request));
}

/** The lowest free addresses of a subnet. */
export function suggestIps(request: InFolder<api.IpsRequest>): api.IpsProposal {
  return call(wasm.suggest_ips, ...apart(request));
}

/** Manifests for a whole cluster, with room to upgrade. */
export function suggestCluster(request: InFolder<api.ClusterRequest>): api.ClusterProposal {
  return call(wasm.suggest_cluster, ...apart(request));
}

/** Where these subnets would go, in one cluster's network or in a bare range. */
export function place(input: InFolder<api.Input>, options: api.InsertOptions): api.Placement {
  return call(wasm.place, ...apart(input), options);
}

/** The proven edits that write the subnets of `place` into the cluster, or the reason why there are none. */
export function insert(input: InFolder<api.Input>, options: api.InsertOptions): api.Insertion {
  return call(wasm.insert, ...apart(input), options);
}

/** Proven edits that each put a free range in the place of a written one, best first. */
export function complete(input: InFolder<api.Input>, written: api.WrittenRange): api.Completion[] {
  return call(wasm.complete, ...apart(input), written);
}

/** The input cut down to the fields that netfit reads, fit to be shared. */
export function extract(input: InFolder<api.Input>): api.Extract {
  return call(wasm.extract, ...apart(input));
}

/** Which files of a folder `netfit check .` reads, and as what. */
export function survey(contents: api.Contents): api.Survey {
  return call(wasm.survey, contents);
}

/** What a file that comes alone is most likely meant as. */
export function guessRole(file: api.File): api.FileRole {
  return call(wasm.guess_role, file);
}

/** Reads the text of a `netfit.toml`. The inventory files that it names are for the caller to read. */
export function parseConfig(toml: string): api.Config {
  return call(wasm.parse_config, toml);
}

/** Reads the text of a file of variables, as `--var-file` does. Errors call it `path`. */
export function parseVariables(text: string, path = "variables"): Record<string, string> {
  return call(wasm.parse_variables, text, path);
}

/** The `${NAME}` placeholders in these files. */
export function variables(files: api.File[]): api.Variable[] {
  return call(wasm.variables, files);
}

/** A manifest without its secrets, fit to be shared. */
export function redact(text: string): api.Redacted {
  return call(wasm.redact, text);
}

/** Whether a field, variable or flag of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return call(wasm.is_secret_name, name);
}

/** Those of `values` that are no secret by their name or content, and that `files` use outside a secret. */
export function shareableVariables(
  files: api.File[],
  values: Record<string, string>,
): Record<string, string> {
  return call(wasm.shareable_variables, files, values);
}

/** The names of those of `values` that are secret by their name or content, or that `files` use only in secrets. */
export function secretVariables(files: api.File[], values: Record<string, string>): string[] {
  return call(wasm.secret_variables, files, values);
}

/** The paths of those files that a kustomization makes a Secret of. */
export function secretFiles(files: api.File[]): string[] {
  return call(wasm.secret_files, files);
}

/** Applies those edits of a fix that belong to this text. */
export function applyEdits(text: string, edits: api.TextEdit[]): string {
  return call(wasm.apply_edits, text, edits);
}

/** The bounds and size of a range in CIDR notation. */
export function describeRange(cidr: string): api.RangeFacts {
  return call(wasm.describe_range, cidr);
}

/** Every id of an unchecked entry, with its page. `surface` words the advice. */
export function uncheckedPages(options: { surface?: api.Surface } = {}): api.UncheckedPage[] {
  return call(wasm.unchecked_pages, options.surface ?? "commandLine");
}

/** The values that `provider` takes in a suggestion. */
export function providers(): string[] {
  return call(wasm.providers);
}

/** The custom kinds that netfit reads. Each stands for its `*Template` kind too. */
export function kinds(): api.KnownKind[] {
  return call(wasm.kinds);
}

/** Input past these is refused with a `NetfitError` of kind `limit`. */
export function limits(): api.Limits {
  return call(wasm.limits);
}
