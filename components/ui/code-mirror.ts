import { autocompletion, type CompletionContext, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";

// Only `code-editor.tsx` loads this file. Others import its types alone, so that it stays out of their bundles.

export type Language = "json" | "expression";

/** `start` and `end` are offsets into the text. Without them, the message is only listed. */
export interface Diagnostic {
  message: string;
  start?: number;
  end?: number;
}

export interface Suggestion {
  label: string;
  /** Beside the label, such as a type. */
  detail?: string;
  /** A sentence about it. */
  info?: string;
}

/** Given the text before the cursor, what may replace it from the offset `from` on. */
export type Completer = (before: string) => { from: number; options: Suggestion[] } | undefined;

interface Settings {
  /** `ID-label` and `ID-notes` are the elements that name and describe it. */
  id: string;
  language: Language;
  value: string;
  placeholder?: string;
  minHeight: number;
  onChange(value: string): void;
  complete: Completer;
}

export type MountedEditor = ReturnType<typeof mountEditor>;

const expression = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^("([^"\\]|\\.)*"?|'([^'\\]|\\.)*'?)/)) return "string";
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^\d[\w.]*/)) return "number";
    if (stream.match(/^(true|false|null|in)\b/)) return "keyword";
    if (!stream.match(/^\w+/)) stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.string, color: "var(--color-success)" },
  { tag: [tags.number, tags.bool, tags.null, tags.keyword], color: "var(--color-accent)" },
  { tag: tags.comment, color: "var(--color-muted)" },
]);

const theme = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "20px" },
  ".cm-content": { padding: "6px 0", caretColor: "var(--color-ink)" },
  ".cm-line": { padding: "0 10px" },
  ".cm-placeholder": { color: "var(--color-muted)" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--color-hover)" },
  ".cm-lintRange-error": {
    backgroundImage: "none",
    textDecoration: "underline wavy var(--color-danger)",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-tooltip": {
    border: "1px solid var(--color-line-strong)",
    borderRadius: "6px",
    backgroundColor: "var(--color-raised)",
    boxShadow: "var(--shadow-overlay)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "inherit", maxHeight: "16em", padding: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 6px", borderRadius: "4px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--color-hover)", color: "inherit" },
  ".cm-completionDetail": { color: "var(--color-muted)", fontStyle: "normal", marginLeft: "1em" },
  ".cm-tooltip.cm-completionInfo": { fontFamily: "var(--font-sans)", padding: "6px 10px" },
});

/** Marks a change that came from `value`, and so need not be reported back. */
const fromOutside = Annotation.define<boolean>();

export function mountEditor(parent: HTMLElement, settings: Settings) {
  const { id } = settings;
  const validity = new Compartment();

  function suggest({ state, pos, explicit }: CompletionContext) {
    const before = state.sliceDoc(0, pos);
    return explicit || /[\w.?]$/.test(before) ? (settings.complete(before) ?? null) : null;
  }

  const view = new EditorView({
    parent,
    doc: settings.value,
    extensions: [
      settings.language === "json" ? json() : expression,
      history(),
      closeBrackets(),
      bracketMatching(),
      highlightSpecialChars(),
      autocompletion({ override: [suggest], icons: false }),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      placeholder(settings.placeholder ?? ""),
      syntaxHighlighting(colours),
      theme,
      validity.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({
        "aria-labelledby": `${id}-label`,
        "aria-describedby": `${id}-notes`,
        style: `min-height: ${settings.minHeight}px`,
      }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isTyped = docChanged && !transactions.some((each) => each.annotation(fromOutside));
        if (isTyped) settings.onChange(state.doc.toString());
      }),
    ],
  });

  return {
    setValue(value: string): void {
      if (value === view.state.doc.toString()) return;
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: value },
        annotations: fromOutside.of(true),
      });
    },

    setDiagnostics(diagnostics: Diagnostic[]): void {
      const { length } = view.state.doc;
      const marks = diagnostics.flatMap(({ message, start, end }) => {
        if (start === undefined) return [];
        // A mistake at the very end underlines the last character.
        const from = Math.max(0, Math.min(start, length - 1));
        const to = Math.min(Math.max(end ?? 0, from + 1), length);
        return { from, to, message, severity: "error" as const };
      });
      const invalid = EditorView.contentAttributes.of({ "aria-invalid": String(diagnostics.length > 0) });
      view.dispatch(setDiagnostics(view.state, marks), { effects: validity.reconfigure(invalid) });
    },

    destroy: () => view.destroy(),
  };
}
