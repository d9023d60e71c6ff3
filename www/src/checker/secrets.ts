/** Takes out of a workspace what must reach neither a link nor the browser's storage. */
import { redact, variables } from "netfit";
import * as toml from "smol-toml";

import { attempt } from "../attempt";
import { soundsSecret } from "../workspace/secretNames";
import type { WorkFile, Workspace } from "../workspace/workspace";

export interface Cleaned {
  workspace: Workspace;
  /** What was taken out, in words. */
  removed: string[];
}

/** A member whose value is a string. The text need not be whole JSON, since the user may be typing. */
const JSON_MEMBER = /("([\w.-]{1,100})"\s*:\s*)"(?!\$\{)(?:[^"\\\n]|\\.)+"?/g;

/** `NAME=value` or `NAME: value`, as in a shell's or clusterctl's variable file, unless the value is a placeholder. */
const ASSIGNMENT = /^([ \t]*(?:export +)?([A-Z][A-Z\d_]*) *[:=] *)(?!["']?\$\{|""$|[|>])\S.*/gm;

export function withoutSecrets(workspace: Workspace): Cleaned {
  const removed: string[] = [];
  const clean = (file: WorkFile, cleaner: Cleaner): WorkFile => ({
    ...file,
    text: cleaner(file.text, (what) => removed.push(`${file.path}: ${what}`)),
  });

  // Whatever a file is marked as, it may be a manifest.
  const redacted = workspace.files.map((file) =>
    file.kind === "config" && parseToml(file.text) ? file : clean(file, cleanManifest),
  );
  const used = new Set(variables(redacted.map(({ path, text }) => ({ path, text }))).map(({ name }) => name));
  // A variable that only a Secret used is no longer in the text, and is as secret as that Secret.
  const isPublic = (name: string) => used.has(name) && !soundsSecret(name);

  const files = redacted
    .map((file) => {
      if (file.kind === "inventory") return clean(file, cleanInventory);
      return file.kind === "config" || parseToml(file.text) ? clean(file, configCleaner(isPublic)) : file;
    })
    .map((file) => clean(file, cleanAssignments));
  const values = keepPublic(workspace.variables, isPublic, (what) => removed.push(what));
  return { workspace: { ...workspace, files, variables: values }, removed: [...new Set(removed)] };
}

type Report = (what: string) => void;
type Cleaner = (text: string, report: Report) => string;

const cleanManifest: Cleaner = (text, report) => {
  const answer = redact(text);
  answer.removed.forEach(report);
  return answer.text;
};

/** Empties the values that match, where the name sounds secret. The pattern captures what stays, and the name. */
const blanker =
  (pattern: RegExp): Cleaner =>
  (text, report) =>
    text.replace(pattern, (whole, kept: string, name: string) => {
      if (!soundsSecret(name)) return whole;
      report(name);
      return `${kept}""`;
    });

const cleanInventory = blanker(JSON_MEMBER);
const cleanAssignments = blanker(ASSIGNMENT);

const parseToml = (text: string) => {
  const table = attempt(() => toml.parse(text));
  // Comments alone are TOML too, but may be a Secret that was commented out.
  return table && Object.keys(table).length > 0 ? table : undefined;
};

const configCleaner =
  (isPublic: (name: string) => boolean): Cleaner =>
  (text, report) => {
    const config = parseToml(text);
    if (config) {
      const given = (config.variables ?? {}) as Record<string, unknown>;
      if (Object.keys(given).every(isPublic)) return text;
      return toml.stringify({ ...config, variables: keepPublic(given, isPublic, report) });
    }
    const start = text.search(/^[ \t["']*variables/m);
    if (start < 0) return text;
    report("everything from the variables on, since the file does not parse");
    return text.slice(0, start);
  };

function keepPublic<Value>(
  values: Record<string, Value>,
  isPublic: (name: string) => boolean,
  report: Report,
) {
  const dropped = Object.keys(values).filter((name) => !isPublic(name));
  if (dropped.length > 0) report(`the value of ${dropped.join(", ")}`);
  return Object.fromEntries(Object.entries(values).filter(([name]) => isPublic(name)));
}
