import { type ChangeSpec, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

export interface EditorOptions {
  text: string;
  /** Names it for screen readers. */
  label: string;
  /** These are read once. */
  extensions: () => Extension;
  /** These take effect whenever they change, together with the text. */
  settings: Extension;
  /** Without it, the text is read-only. */
  onChange?(text: string): void;
}

/** A CodeMirror view that follows its options. It goes into the element that is given `parent`. */
export function useEditor({ text, label, extensions, settings, onChange }: EditorOptions): {
  view: EditorView;
  parent: RefObject<HTMLDivElement | null>;
} {
  const parent = useRef<HTMLDivElement | null>(null);
  const listener = useLatest(onChange);
  const shown = useRef("");
  const compartment = useMemo(() => new Compartment(), []);

  const view = useMemo(() => {
    const report = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((each) => each.annotation(Transaction.remote))) return;
      listener.current?.((shown.current = state.doc.toString()));
    });
    const attributes = EditorView.contentAttributes.of({ "aria-label": label });
    return new EditorView({
      extensions: [extensions(), compartment.of([]), EditorState.readOnly.of(!onChange), attributes, report],
    });
  }, []);

  useLayoutEffect(() => {
    parent.current!.append(view.dom);
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const changes = text === shown.current ? [] : replacement(view, text);
    shown.current = text;
    view.dispatch({ changes, effects: compartment.reconfigure(settings), annotations: Transaction.remote.of(true) });
  }, [text, settings]);

  return { view, parent };
}

/** For a handler that CodeMirror keeps longer than one render. */
export function useLatest<T>(value: T): RefObject<T> {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

/** It keeps the line breaks in sight. CodeMirror holds on to those places, so the view does not scroll. */
function replacement({ state: { doc }, viewport }: EditorView, text: string): ChangeSpec {
  const lines = text.split("\n");
  const [first, last] = [viewport.from, viewport.to].map((offset) => doc.lineAt(offset).number);
  const changes: ChangeSpec[] = [];
  let done = 0;
  for (let end = first; end < Math.min(last, lines.length); done = end++) {
    changes.push({ from: doc.line(done + 1).from, to: doc.line(end).to, insert: lines.slice(done, end).join("\n") });
  }
  return [...changes, { from: doc.line(done + 1).from, to: doc.length, insert: lines.slice(done).join("\n") }];
}
