/** The source, with its problems in place and a dot for each address space that a line accesses. */
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import type { EditorState, Extension, Text } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker } from "@codemirror/view";
import type { JSX } from "preact";
import { useContext, useEffect, useLayoutEffect, useMemo } from "preact/hooks";
import type { Line, Space } from "../lines.ts";
import { placeOf, type Problem } from "../problems.ts";
import { SIDES } from "../state.ts";
import { EDITING } from "./editing.ts";
import { LISTING, SOURCE } from "./languages.ts";
import { Pointing, reportPointing, reveal } from "./pointing.tsx";
import { useEditor } from "./use-editor.ts";

interface Props {
  text: string;
  isIr: boolean;
  problems: Problem[];
  /** The output that is on show. */
  output: Line[];
  onChange(text: string): void;
}

export function SourceEditor({ text, isIr, problems, output, onChange }: Props): JSX.Element {
  const { pointed, point } = useContext(Pointing);
  const dots = useMemo(() => spaceGutter(output), [output]);
  const linked = useMemo(() => output.find(({ source }) => source === pointed.line)?.source, [output, pointed.line]);
  const { view, parent } = useEditor({
    text,
    label: "Source",
    onChange,
    extensions: () => [EDITING, EditorView.lineWrapping, reportPointing("source", (line) => line, point)],
    settings: useMemo(() => [isIr ? LISTING : SOURCE, dots, highlight(linked)], [isIr, dots, linked]),
  });

  useLayoutEffect(() => {
    view.dispatch(
      setDiagnostics(
        view.state,
        problems.flatMap((problem) => markOf(problem, view.state)),
      ),
    );
  }, [problems]);

  useEffect(() => {
    const { line = Infinity, column, chosenIn } = pointed;
    if (line > view.state.doc.lines) return;
    if (column !== undefined) {
      view.focus();
      view.dispatch({ selection: { anchor: offsetOf(view.state.doc, line, column) }, scrollIntoView: true });
    } else if (chosenIn === "output") reveal(view, line);
  }, [pointed]);

  return <div class="editor source" ref={parent} />;
}

function offsetOf(doc: Text, line: number, column: number): number {
  const { from, to } = doc.line(line);
  return Math.min(from + column - 1, to);
}

function highlight(line = Infinity): Extension {
  return EditorView.decorations.of(({ state: { doc } }) =>
    Decoration.set(line > doc.lines ? [] : Decoration.line({ class: "pointed" }).range(doc.line(line).from)),
  );
}

function markOf(problem: Problem, state: EditorState): Diagnostic[] {
  const place = placeOf(problem);
  if (!place || place.line > state.doc.lines) return [];
  const from = offsetOf(state.doc, place.line, place.column);
  const to = Math.max(state.wordAt(from)?.to ?? 0, offsetOf(state.doc, place.line, place.column + 1));
  const { severity, message, side } = problem;
  const mark = severity === "error" || severity === "warning" ? severity : "info";
  return [{ from, to, severity: mark, message: side === undefined ? message : `${SIDES[side]}: ${message}` }];
}

class SpaceDots extends GutterMarker {
  readonly spaces = new Set<Space>();

  override toDOM(): Node {
    const dots = document.createElement("span");
    for (const space of [...this.spaces].sort()) {
      const dot = dots.appendChild(document.createElement("i"));
      dot.className = "dot";
      dot.dataset.space = space;
      dot.title = `${space} memory`;
    }
    return dots;
  }
}

function spaceGutter(output: Line[]): Extension {
  const byLine = new Map<number, SpaceDots>();
  for (const { source, space } of output) {
    if (source === undefined || space === undefined) continue;
    if (!byLine.has(source)) byLine.set(source, new SpaceDots());
    byLine.get(source)!.spaces.add(space);
  }
  return gutter({
    class: "dots",
    lineMarker: ({ state }, { from }) => byLine.get(state.doc.lineAt(from).number) ?? null,
  });
}
