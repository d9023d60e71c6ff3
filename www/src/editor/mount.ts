/** Keeps one CodeMirror view in step with the workspace, the analysis and the map. */
import { isolateHistory } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { analysis, isCurrent } from "../checker/analysis";
import { isForeign } from "../map/blocks";
import { manifestEntries, select } from "../map/state";
import { activeFile, editFile, generation } from "../workspace/store";
import { entryAtCursor } from "./cursor";
import { diagnosticsOf } from "./diagnostics";
import { showHints } from "./hints";
import { changeBetween, spansIn } from "./positions";
import { revealed } from "./reveal";
import { extensionsFor } from "./setup";

const entriesIn = (path: string) =>
  manifestEntries.value.filter((entry) => entry.location?.file === path && !isForeign(entry));

function onUpdate({ state, docChanged, transactions }: ViewUpdate): void {
  const { path } = activeFile.peek();
  if (docChanged && !transactions.some((transaction) => transaction.annotation(Transaction.remote))) {
    editFile(path, { text: state.doc.toString() });
  } else if (isCurrent.peek() && transactions.some((transaction) => transaction.isUserEvent("select"))) {
    select(entryAtCursor(state, entriesIn(path)));
  }
}

/** Returns the function that takes the editor down. */
export function mountEditor(parent: HTMLElement): () => void {
  const view = new EditorView({ parent });
  /** The other files' undo history and cursor. */
  const parked = new Map<string, EditorState>();
  let shown = { path: "", generation: 0 };

  let marked = 0;

  // CodeMirror's own scrolling would move the whole page too, where the panes are stacked.
  const scrollTo = (offset: number) =>
    view.requestMeasure({
      read: () => view.lineBlockAt(Math.min(offset, view.state.doc.length)),
      write: ({ top, bottom }) => {
        const { scrollTop, clientHeight } = view.scrollDOM;
        if (top < scrollTop || bottom + 40 > scrollTop + clientHeight)
          view.scrollDOM.scrollTop = top - clientHeight / 2.5;
      },
    });

  const showFile = () => {
    const { path, text } = activeFile.value;
    if (shown.path !== path || shown.generation !== generation.value) {
      if (shown.generation === generation.value) parked.set(shown.path, view.state);
      else parked.clear();
      shown = { path, generation: generation.value };
      const extensions = [extensionsFor(path), EditorView.updateListener.of(onUpdate)];
      view.setState(parked.get(path) ?? EditorState.create({ doc: text, extensions }));
      scrollTo(view.state.selection.main.head);
    }
    const before = view.state.doc.toString();
    if (before === text) return;
    const changes = changeBetween(before, text);
    view.dispatch({
      changes,
      selection: { anchor: changes.from, head: changes.from + changes.insert.length },
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
    scrollTo(changes.from);
  };

  // Until the answer for this text is in, CodeMirror moves the old marks along with the edits.
  const showMarks = () => {
    if (!isCurrent.value) return;
    const file = activeFile.value;
    const report = analysis.value?.answer?.report;
    const diagnostics = report ? diagnosticsOf(report, file) : [];
    view.dispatch(setDiagnostics(view.state, diagnostics), {
      effects: showHints(view.state.doc, entriesIn(file.path)),
    });
    // What has just been opened shows its first finding.
    const first = diagnostics.find(({ severity }) => severity === "error" || severity === "warning");
    if (first && marked !== shown.generation) scrollTo(first.from);
    marked = shown.generation;
  };

  const showRevealed = () => {
    const wanted = revealed.value;
    if (!wanted) return;
    revealed.value = undefined;
    const { from, to } = spansIn(activeFile.value.text)(wanted.location);
    view.dispatch({ selection: { anchor: to, head: from } });
    scrollTo(from);
    if (!wanted.focus) return;
    view.focus();
    parent.scrollIntoView({ block: "nearest" });
    untracked(() => select(entryAtCursor(view.state, entriesIn(shown.path))));
  };

  const stop = effect(() => {
    showFile();
    showMarks();
    showRevealed();
  });
  return () => {
    stop();
    view.destroy();
  };
}
