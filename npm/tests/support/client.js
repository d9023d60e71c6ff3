// An editor, as far as a language server can tell.

import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { folderWith } from "./project.js";

export const at = (line, character) => ({ line, character });
export const span = (line, start, end) => ({ start: at(line, start), end: at(line, end) });
export function endOf(text) {
  const lines = text.split("\n");
  return at(lines.length - 1, lines.at(-1).length);
}
export const codes = (diagnostics) => diagnostics.map(({ code }) => code);

/** Starts `server` on a new folder of `files`, until the test `t` ends. */
export async function startEditor(
  t,
  server,
  files,
  { capabilities = {}, rooted = true, nodeFlags = [] } = {},
) {
  const folder = folderWith(files);
  const child = spawn(process.execPath, [...nodeFlags, server, "--stdio"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(child.stdout, child.stdin);
  const uri = (path) => (path.startsWith("untitled:") ? path : pathToFileURL(join(folder, path)).href);
  const shown = new Map();
  const events = new EventEmitter();
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
    shown.set(uri, diagnostics);
    events.emit(uri, diagnostics);
  });
  connection.listen();
  t.after(() => {
    connection.dispose();
    child.kill();
  });

  const workspaceFolders = rooted ? [{ uri: pathToFileURL(folder).href, name: "fleet" }] : null;
  const greeting = await connection.sendRequest("initialize", {
    processId: null,
    rootUri: null,
    workspaceFolders,
    capabilities,
  });
  await connection.sendNotification("initialized", {});

  /** Sends a notification, and gives the next diagnostics of `path` once those sent with them are in. */
  const notify = async (method, params, path) => {
    const next = once(events, uri(path), { signal: AbortSignal.timeout(60_000) });
    await connection.sendNotification(method, params);
    const [diagnostics] = await next;
    await connection.sendRequest("textDocument/hover", {
      textDocument: { uri: "none:" },
      position: at(0, 0),
    });
    return diagnostics;
  };
  let version = 0;
  return {
    folder,
    uri,
    child,
    connection,
    notify,
    capabilities: greeting.capabilities,
    shown: (path) => shown.get(uri(path)) ?? [],
    open(path, text = readFileSync(join(folder, path), "utf8")) {
      const languageId = path.endsWith(".toml") ? "toml" : "yaml";
      return notify(
        "textDocument/didOpen",
        { textDocument: { uri: uri(path), languageId, version, text } },
        path,
      );
    },
    type(path, text) {
      const textDocument = { uri: uri(path), version: ++version };
      return notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] }, path);
    },
    ask: (feature, path, params) =>
      connection.sendRequest(`textDocument/${feature}`, { textDocument: { uri: uri(path) }, ...params }),
  };
}
