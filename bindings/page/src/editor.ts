/** Shows a module's text with its findings in place. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { lintGutter, lintKeymap, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, Text } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Inspection, Place } from "spvet";
import { highlight } from "./highlight.js";

export class Editor {
  readonly #view: EditorView;
  readonly #onEdit: (text: Text) => void;
  /** The states of the modules that are not in view, which keep their cursors and their history. */
  readonly #states = new Map<string, EditorState>();
  #key: string | undefined;

  constructor(parent: HTMLElement, onEdit: (text: Text) => void) {
    this.#view = new EditorView({ parent, extensions: EditorState.readOnly.of(true) });
    this.#onEdit = onEdit;
  }

  /** Empties it. Until then, a key stands for the text that it was first shown with, and the edits to that. */
  clear(): void {
    this.#states.clear();
    this.#key = undefined;
    this.#view.setState(this.#newState("", false));
  }

  /** A text that is new opens at `start`. */
  show(key: string, { listing, isText }: Pick<Inspection, "listing" | "isText">, start?: Place): void {
    if (key === this.#key) return;
    if (this.#key !== undefined) this.#states.set(this.#key, this.#view.state);
    this.#key = key;
    const known = this.#states.get(key);
    this.#view.setState(known ?? this.#newState(listing, isText));
    if (start && !known) this.jumpTo(start);
  }

  mark(places: (Place & Pick<Mark, "severity" | "message">)[]): void {
    const marks = places.map((place) => ({ ...this.#range(place), severity: place.severity, message: place.message }));
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
  }

  jumpTo(place: Place): void {
    const { from } = this.#range(place);
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  focus(): void {
    this.#view.focus();
    this.#view.dom.scrollIntoView({ block: "nearest" });
  }

  #newState(listing: string, isText: boolean): EditorState {
    return EditorState.create({
      // spvet ends a line only at a line feed.
      doc: Text.of(listing.split(/\r?\n/)),
      extensions: [
        EditorState.readOnly.of(!isText),
        EditorView.contentAttributes.of({ "aria-label": isText ? "Assembly" : "Disassembly", tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && this.#onEdit(update.state.doc)),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
        isText ? placeholder("Paste or type SPIR-V assembly here") : [],
        [lineNumbers(), lintGutter(), highlight, highlightActiveLine(), highlightSpecialChars(), history()],
      ],
    });
  }

  /** The operand that a place means, or else its whole instruction. A finding without a line has an empty range. */
  #range({ line: number, column = 1, operand_word, text = "" }: Place): { from: number; to: number } {
    const { doc, readOnly } = this.#view.state;
    if (number === undefined || number > doc.lines) return { from: 0, to: 0 };
    const line = doc.line(number);
    // Columns count code points. In a binary they are those of the report's own text, which may leave operands out.
    const before = [...line.text.slice(0, 2 * column)].slice(0, column - 1).join("");
    if (readOnly && !text.startsWith(before)) return { from: line.from, to: line.to };
    const extent = operand_word === 0 ? /^(?:"(?:\\.|[^"\\])*"|[^;])*[^;\s]/ : /^(?:"(?:\\.|[^"\\])*"|[^;\s]+)/;
    const from = line.from + before.length;
    return { from, to: from + (extent.exec(line.text.slice(before.length))?.[0].length ?? 0) };
  }
}
