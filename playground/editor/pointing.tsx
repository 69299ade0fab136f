/** Source and output lines that highlight each other. Every editor says what it points at, and marks what is pointed at. */
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type ComponentChildren, createContext, type JSX } from "preact";
import { useCallback, useMemo, useState } from "preact/hooks";

export interface Pointed {
  /** The number of a source line. */
  line: number | undefined;
  /** Set when the cursor went there, and not only the mouse. The other side then scrolls to it. */
  chosenIn?: "source" | "output";
  /** Set to put the source's cursor there. */
  column?: number;
}

export const Pointing = createContext<{ pointed: Pointed; point(pointed: Pointed): void }>({
  pointed: { line: undefined },
  point() {},
});

export function PointingScope({ children }: { children: ComponentChildren }): JSX.Element {
  const [pointed, setPointed] = useState<Pointed>({ line: undefined });
  // The mouse reports every move, and most stay on one line.
  const point = useCallback(
    (next: Pointed) => setPointed((old) => (next.line === old.line && !next.chosenIn && !next.column ? old : next)),
    [],
  );
  return <Pointing.Provider value={useMemo(() => ({ pointed, point }), [pointed])}>{children}</Pointing.Provider>;
}

/** `sourceOf` gives the source line that stands behind one of this editor's lines. */
export function reportPointing(
  place: Pointed["chosenIn"],
  sourceOf: (line: number) => number | undefined,
  point: (pointed: Pointed) => void,
): Extension {
  const sourceAt = (view: EditorView, offset: number): number | undefined =>
    sourceOf(view.state.doc.lineAt(offset).number);
  const atCursor = (view: EditorView): number | undefined => sourceAt(view, view.state.selection.main.head);
  return [
    EditorView.domEventHandlers({
      mousemove: ({ clientY }, view) => {
        const height = clientY - view.documentTop;
        const { from, bottom } = view.lineBlockAtHeight(height);
        point({ line: height > bottom ? undefined : sourceAt(view, from) });
      },
      mouseleave: (_, view) => point({ line: view.hasFocus ? atCursor(view) : undefined }),
    }),
    EditorView.updateListener.of(({ selectionSet, view }) => {
      if (selectionSet && view.hasFocus) point({ line: atCursor(view), chosenIn: place });
    }),
  ];
}

/** Scrolls the editor alone, and never the page around it. */
export function reveal(view: EditorView, line: number): void {
  const { scrollDOM } = view;
  const { top, bottom } = view.lineBlockAt(view.state.doc.line(line).from);
  if (top >= scrollDOM.scrollTop && bottom <= scrollDOM.scrollTop + scrollDOM.clientHeight) return;
  scrollDOM.scrollTop = top - scrollDOM.clientHeight / 3;
}
