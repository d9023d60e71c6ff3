// What a person at an editor waits for: the language server's answers in a folder of few clusters, and of many.

import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { FLEETS, type Fleet } from "./fleets.js";

const SERVER = "dist/server/main.js";
const WARM_UP = 10;
const ROUNDS = 30;

async function median(work: (round: number) => Promise<void>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const start = performance.now();
    await work(round);
    times.push(performance.now() - start);
  }
  return times.slice(WARM_UP).sort((a, b) => a - b)[ROUNDS / 2] ?? Number.NaN;
}

async function measure(folder: string, { files, edited: path, at }: Fleet): Promise<number[]> {
  for (const [name, text] of files) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const server = spawn(process.execPath, [SERVER, "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createMessageConnection(server.stdout, server.stdin);
  const uri = pathToFileURL(join(folder, path)).href;
  let published = (_findings: number): void => {};
  connection.onNotification(
    "textDocument/publishDiagnostics",
    (about: { uri: string; diagnostics: unknown[] }) => {
      if (about.uri === uri) published(about.diagnostics.length);
    },
  );
  connection.listen();
  const findingsAfter = (method: string, params: object): Promise<number> =>
    new Promise((resolve) => {
      published = resolve;
      void connection.sendNotification(`textDocument/${method}`, params);
    });

  const workspaceFolders = [{ uri: pathToFileURL(folder).href, name: "fleet" }];
  await connection.sendRequest("initialize", { processId: null, workspaceFolders, capabilities: {} });
  await connection.sendNotification("initialized", {});
  const text = files.get(path) ?? "";
  const start = performance.now();
  await findingsAfter("didOpen", { textDocument: { uri, languageId: "yaml", version: 0, text } });
  const opening = performance.now() - start;

  // Each keystroke puts the node subnet outside its network.
  const keystroke = await median(async (round) => {
    const edited = `${text.slice(0, at)}10.${100 + round}.${text.slice(at + "10.0.".length)}`;
    const change = { textDocument: { uri, version: round + 1 }, contentChanges: [{ text: edited }] };
    if ((await findingsAfter("didChange", change)) === 0)
      throw new Error("the edit was meant to be an error");
  });
  const before = text.slice(0, at).split("\n");
  const position = { line: before.length - 1, character: before.at(-1)?.length };
  const completion = await median(async () => {
    const params = { textDocument: { uri }, position };
    const offers: unknown[] = await connection.sendRequest("textDocument/completion", params);
    if (offers.length === 0) throw new Error("no range was offered");
  });
  connection.dispose();
  server.kill();
  return [opening, keystroke, completion];
}

console.log("| Folder | Clusters | Opening the first file | A keystroke | A completion |");
for (const [name, fleet] of Object.entries(FLEETS)) {
  for (const clusters of [10, 1000]) {
    const folder = mkdtempSync(join(tmpdir(), "netfit-"));
    const times = await measure(folder, fleet(clusters)).finally(() => rmSync(folder, { recursive: true }));
    console.log(`| ${[name, clusters, ...times.map((time) => `${time.toFixed(0)} ms`)].join(" | ")} |`);
  }
}
