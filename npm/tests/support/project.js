// Fresh folders outside the checkout, with the packed tarball installed as a user would install it.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const readJson = (path) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));

export const artifact = (extension) =>
  join(ROOT, `dist/netfit-${readJson("npm/package.json").version}.${extension}`);

const TEMPORARY = realpathSync(mkdtempSync(join(tmpdir(), "netfit-")));
process.on("exit", () => rmSync(TEMPORARY, { recursive: true, force: true }));

export function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** The space and the accent must survive the way through file URIs. */
export function folderWith(files) {
  const folder = mkdtempSync(join(TEMPORARY, "café "));
  write(folder, files);
  return folder;
}

export function run(cwd, program, args, env = {}) {
  try {
    return execFileSync(program, args, {
      cwd,
      env: { ...process.env, ...env },
      encoding: "utf8",
      stdio: "pipe",
      timeout: 300_000,
    });
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout ?? ""}`);
  }
}

/** `tools` are further packages, at the versions that this repository locks. */
export function freshProject(files = {}, tools = []) {
  const folder = mkdtempSync(join(TEMPORARY, "project-"));
  write(folder, { "package.json": '{"type": "module", "private": true}', ...files });
  const { packages } = readJson("package-lock.json");
  const locked = tools.map((name) => `${name}@${packages[`node_modules/${name}`].version}`);
  run(folder, "npm", ["install", "--prefix", folder, "--prefer-offline", artifact("tgz"), ...locked]);
  return folder;
}

export const program = (project, name) => join(project, "node_modules/.bin", name);

/** The first block in a language of one of the repository's Markdown pages. */
export function documented(page, language) {
  return readFileSync(join(ROOT, page), "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];
}
