// The editor, and the marks that a run leaves in it.

import { indentWithTab } from "@codemirror/commands";
import { cpp } from "@codemirror/lang-cpp";
import { HighlightStyle, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Diagnostic } from "@codemirror/lint";
import { ChangeSet, EditorState, Prec, StateEffect, StateField } from "@codemirror/state";
import type { Line, Text } from "@codemirror/state";
import { Decoration, EditorView, keymap } from "@codemirror/view";
import type { DecorationSet } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { basicSetup } from "codemirror";
import { baseName, formatRanks } from "../format.ts";
import type { Place } from "../runner/job.ts";
import type { Position, Source } from "../views/source.ts";
import type { Problem } from "./problems.ts";

const REVEAL_MARGIN = 48;

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.processingInstruction], color: "var(--keyword)" },
  { tag: tags.typeName, color: "var(--keyword)" },
  { tag: tags.function(tags.variableName), color: "var(--accent)" },
  { tag: [tags.string, tags.character], color: "var(--string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.escape], color: "var(--number)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
]);

/** Marks on lines, which an effect replaces and an edit clears. */
function lineMarks() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, docChanged }) =>
      effects.find((effect) => effect.is(set))?.value ?? (docChanged ? Decoration.none : marks),
    provide: (field) => EditorView.decorations.from(field),
  });
  return { set, field };
}
const [rankMarks, revealedMark] = [lineMarks(), lineMarks()];

export class Editor implements Source {
  private readonly view: EditorView;
  /** The file as it was last run, and the edits since, so that places keep finding their lines. */
  private ran: { fileName: string; text: Text; edits: ChangeSet } | null = null;

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (source: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  open(source: string): void {
    const label = "Source code. Tab indents: press Escape first to leave with Tab.";
    const extensions = [
      basicSetup,
      // The page runs the program on this key, so it must not also add a line.
      Prec.high(keymap.of([{ key: "Mod-Enter", run: () => true }])),
      keymap.of([indentWithTab]),
      cpp(),
      EditorView.lineWrapping,
      indentUnit.of("    "),
      syntaxHighlighting(highlighting),
      lintGutter(),
      rankMarks.field,
      revealedMark.field,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, changes, state }) => {
        if (!docChanged) return;
        if (this.ran) this.ran.edits = this.ran.edits.compose(changes);
        this.onEdit(state.doc.toString());
      }),
    ];
    this.ran = null;
    this.view.setState(EditorState.create({ doc: source, extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  /** As an edit, which can be undone. */
  replace(source: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: source } });
  }

  get isEditedSinceRun(): boolean {
    return this.ran?.edits.empty === false;
  }

  startRun(fileName: string): void {
    const text = this.view.state.doc;
    this.ran = { fileName, text, edits: ChangeSet.empty(text.length) };
    this.markRanks([]);
    this.markProblems([]);
  }

  has(place: Place): boolean {
    return this.lineOf(place) !== null;
  }

  /** Scrolls the editor alone: on a phone, scrolling the page would take the stepper away. */
  reveal(place: Place): void {
    const line = this.lineOf(place);
    if (!line) return;
    const mark = Decoration.line({ class: "revealed" }).range(line.from);
    this.view.dispatch({ effects: revealedMark.set.of(Decoration.set(mark)) });
    const { scrollTop, clientHeight } = this.view.scrollDOM;
    const top = this.view.lineBlockAt(line.from).top;
    if (top < scrollTop || top > scrollTop + clientHeight - REVEAL_MARGIN) {
      this.view.scrollDOM.scrollTop = top - clientHeight / 2;
    }
  }

  visit(place: Place): void {
    this.reveal(place);
    if (this.has(place)) this.view.dom.scrollIntoView({ block: "nearest" });
  }

  markRanks(positions: Position[]): void {
    const byLine = Map.groupBy(positions, ({ place }) => this.lineOf(place)?.from);
    const marks = [...byLine].flatMap(([from, here]) => {
      const texts = [...Map.groupBy(here, ({ isInCall }) => (isInCall ? "" : " past here"))].map(
        ([suffix, group]) => formatRanks(group.map(({ rank }) => rank)) + suffix,
      );
      const attributes = { "data-ranks": texts.join(" · ") };
      return from === undefined ? [] : Decoration.line({ attributes }).range(from);
    });
    this.view.dispatch({
      effects: [
        rankMarks.set.of(Decoration.set(marks, true)),
        revealedMark.set.of(Decoration.none),
      ],
    });
  }

  markProblems(problems: Problem[]): void {
    const diagnostics = problems.flatMap(({ code, severity, message, labels }) =>
      labels.flatMap(({ place, column, ranks, text }): Diagnostic[] => {
        const line = this.lineOf(place);
        if (!line) return [];
        const offset = column ? column - 1 : line.text.search(/\S|$/);
        const from = line.from + Math.max(0, Math.min(offset, line.length - 1));
        const to = (column && this.view.state.wordAt(from)?.to) || line.to;
        const detail = ranks.length > 0 ? `\n${formatRanks(ranks)} ${text}` : text && `\n${text}`;
        const level = severity === "note" ? "info" : severity;
        return [{ from, to, severity: level, message: `${code}: ${message}${detail}` }];
      }),
    );
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  private lineOf(place: Place | null): Line | null {
    const { ran } = this;
    if (!ran || !place?.file || !place.line || place.line > ran.text.lines) return null;
    if (baseName(place.file) !== ran.fileName) return null;
    return this.view.state.doc.lineAt(ran.edits.mapPos(ran.text.line(place.line).from, 1));
  }
}
