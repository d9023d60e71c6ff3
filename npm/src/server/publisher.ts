import type { Connection, Diagnostic } from "vscode-languageserver";
import { diagnosticsOf } from "./diagnostics.js";
import type { Workspace } from "./workspace.js";

/** Long enough to take a burst of changes as one, and too short to notice. */
const PAUSE_MS = 30;

/** Keeps the client's diagnostics in step with the workspace. */
export class Publisher {
  /** What the client shows now, as JSON, by URI. */
  readonly #shown = new Map<string, string>();
  readonly #edited = new Set<string>();
  #timer?: NodeJS.Timeout;

  constructor(
    private readonly connection: Connection,
    private readonly workspace: Workspace,
    private readonly refreshHints: boolean,
  ) {}

  /** The document that was edited gets an answer even if nothing has changed, since clients wait for one. */
  schedule(edited?: string): void {
    if (edited !== undefined) this.#edited.add(edited);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#publish().catch((cause: unknown) => this.connection.console.error(String(cause)));
    }, PAUSE_MS);
  }

  async #publish(): Promise<void> {
    const current = new Map<string, Diagnostic[]>(
      [...this.#shown.keys(), ...this.#edited].map((uri) => [uri, []]),
    );
    for (const project of this.workspace.projects()) {
      for (const [source, diagnostics] of diagnosticsOf(project)) {
        if (this.workspace.speaksFor(project, source)) current.set(source.uri, diagnostics);
      }
    }
    const sent: Promise<void>[] = [];
    for (const [uri, diagnostics] of current) {
      const json = JSON.stringify(diagnostics);
      if (this.#edited.delete(uri) || json !== this.#shown.get(uri)) {
        sent.push(this.connection.sendDiagnostics({ uri, diagnostics }));
      }
      if (diagnostics.length > 0) this.#shown.set(uri, json);
      else this.#shown.delete(uri);
    }
    await Promise.all(sent);
    if (this.refreshHints) await this.connection.languages.inlayHint.refresh();
  }
}
