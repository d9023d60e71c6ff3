// Connects the protocol's messages to the workspace and the features.

import {
  CodeActionKind,
  type Connection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type ServerCapabilities,
  type TextDocumentIdentifier,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { completions } from "./completion.js";
import { CONFIG_NAME, Disk, MANIFEST_GLOB } from "./disk.js";
import { quickFixes } from "./fixes.js";
import { inlayHints } from "./hints.js";
import { hover } from "./hover.js";
import { Publisher } from "./publisher.js";
import { chooseEncoding } from "./source.js";
import { type View, Workspace } from "./workspace.js";

const CAPABILITIES: ServerCapabilities = {
  // Whole texts, because the library applies partial changes in UTF-16 whatever the client counts in.
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Full, save: true },
  codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
  completionProvider: { triggerCharacters: [" ", "[", ".", '"', "'"] },
  hoverProvider: true,
  inlayHintProvider: true,
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

function answerRequests(connection: Connection, workspace: Workspace): void {
  const within = <Answer>(
    { uri }: TextDocumentIdentifier,
    feature: (view: View) => Answer,
  ): Answer | undefined => {
    const view = workspace.view(uri);
    return view && feature(view);
  };
  connection.onCodeAction(({ textDocument, range }) =>
    within(textDocument, (view) => quickFixes(view, range)),
  );
  connection.onCompletion(({ textDocument, position }) =>
    within(textDocument, (view) => completions(view, position)),
  );
  connection.onHover(({ textDocument, position }) => within(textDocument, (view) => hover(view, position)));
  connection.languages.inlayHint.on(({ textDocument, range }) =>
    within(textDocument, (view) => inlayHints(view, range)),
  );
}

function followChanges(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  workspace: Workspace,
  { workspace: abilities }: InitializeParams["capabilities"],
): void {
  const publisher = new Publisher(connection, workspace, abilities?.inlayHint?.refreshSupport === true);
  const filesChanged = (): void => {
    workspace.filesChanged();
    publisher.schedule();
  };
  documents.onDidChangeContent(({ document }) => {
    workspace.documentsChanged();
    publisher.schedule(document.uri);
  });
  // Not every client watches files, so these are the moments to look at the disk again.
  documents.onDidOpen(filesChanged);
  documents.onDidSave(filesChanged);
  documents.onDidClose(filesChanged);
  connection.onDidChangeWatchedFiles(filesChanged);

  connection.onInitialized(() => {
    if (abilities?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        workspace.changeFolders(
          added.map(({ uri }) => uri),
          removed.map(({ uri }) => uri),
        );
        publisher.schedule();
      });
    }
    if (abilities?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = [MANIFEST_GLOB, `**/${CONFIG_NAME}`].map((globPattern) => ({ globPattern }));
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers })
        .catch((cause: unknown) => connection.console.warn(`Files are not watched: ${cause}`));
    }
  });
}

export function serve(connection: Connection): void {
  const documents = new TextDocuments(TextDocument);
  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    const positionEncoding = chooseEncoding(capabilities.general?.positionEncodings);
    const disk = new Disk((message) => connection.console.warn(message));
    const workspace = new Workspace(() => documents.all(), disk, positionEncoding);
    workspace.changeFolders(workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []));
    followChanges(connection, documents, workspace, capabilities);
    answerRequests(connection, workspace);
    return { capabilities: { ...CAPABILITIES, positionEncoding }, serverInfo: { name: "netfit" } };
  });
  documents.listen(connection);
  connection.listen();
}
