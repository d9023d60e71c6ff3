/** Notes at the ends of lines: the default that a provider will apply there, or how full a range is. */
import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { capacityOf, type Entry } from "../map/blocks";

class Hint extends WidgetType {
  readonly text: string;
  readonly classes: string;

  constructor(text: string, classes: string) {
    super();
    this.text = text;
    this.classes = classes;
  }

  override eq(other: Hint): boolean {
    return other.text === this.text && other.classes === this.classes;
  }

  toDOM(): HTMLElement {
    const element = Object.assign(document.createElement("span"), { className: this.classes });
    // Drawn by CSS, so that it is no part of the text that is read out or copied.
    element.dataset.text = this.text;
    return element;
  }
}

const setHints = StateEffect.define<DecorationSet>();

export const hints = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (shown, { effects, changes }) =>
    effects.find((effect) => effect.is(setHints))?.value ?? shown.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function showHints(doc: Text, entries: Entry[]): StateEffect<DecorationSet> {
  const widgets = entries.flatMap((entry) => {
    const number = entry.location?.line ?? 0;
    if (number < 1 || number > doc.lines) return [];
    const line = doc.line(number);
    const isUnwritten = entry.origin !== "written" && entry.text !== null && !line.text.includes(entry.text);
    const text = isUnwritten
      ? `${entry.origin} ${entry.text}`
      : entry.role !== "network" && capacityOf(entry);
    if (!text) return [];
    const widget = new Hint(text, `hint role-${entry.role} origin-${entry.origin}`);
    return Decoration.widget({ widget, side: 1 }).range(line.to);
  });
  return setHints.of(Decoration.set(widgets, true));
}
