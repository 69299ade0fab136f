/** Lines of output, read-only. Only those in sight are drawn, so a long listing costs little. */
import { standardKeymap } from "@codemirror/commands";
import { EditorState, type Range } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useContext, useEffect, useMemo } from "preact/hooks";
import type { Line } from "../lines.ts";
import { LISTING } from "./languages.ts";
import { Pointing, reportPointing, reveal } from "./pointing.tsx";
import { useEditor, useLatest } from "./use-editor.ts";

/** After a result or a predicate. */
const OPCODE = /^(\s*(?:%\S+ = |@\S+\s+)?)([\w.:]+)/;

export function Listing({ lines, label, wraps }: { lines: Line[]; label: string; wraps?: boolean }): JSX.Element {
  const { pointed, point } = useContext(Pointing);
  const latest = useLatest(lines);
  const numbers = useMemo(() => {
    // The gutter takes its width from the number of a line past the end.
    const widest = lines.reduce((most, { number = 0 }) => Math.max(most, number), 0);
    return lineNumbers({
      formatNumber: (line) => String(line > lines.length ? widest : (lines[line - 1].number ?? "")),
    });
  }, [lines]);

  const { view, parent } = useEditor({
    text: useMemo(() => lines.map(({ text }) => text).join("\n"), [lines]),
    label,
    extensions: () => [
      LISTING,
      EditorState.tabSize.of(2),
      wraps ? EditorView.lineWrapping : [],
      keymap.of(standardKeymap),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      reportPointing("output", (line) => latest.current[line - 1]?.source, point),
    ],
    settings: useMemo(
      () => [numbers, EditorView.decorations.of((view) => decorate(view, lines, pointed.line))],
      [lines, pointed.line],
    ),
  });

  useEffect(() => {
    if (pointed.chosenIn !== "source" || pointed.line === undefined) return;
    const first = lines.findIndex(({ source }) => source === pointed.line);
    if (first >= 0) reveal(view, first + 1);
  }, [pointed]);

  return <div class="editor listing" ref={parent} />;
}

function decorate({ viewport, state: { doc } }: EditorView, lines: Line[], pointed: number | undefined): DecorationSet {
  const ranges: Range<Decoration>[] = [];
  for (let number = doc.lineAt(viewport.from).number; number <= doc.lineAt(viewport.to).number; number++) {
    const { text = "", source, space, kind } = lines[number - 1] ?? {};
    const { from } = doc.line(number);
    const classes = [kind, pointed !== undefined && source === pointed && "pointed"].filter(Boolean);
    if (classes.length > 0) ranges.push(Decoration.line({ class: classes.join(" ") }).range(from));
    const [whole, lead] = (space && OPCODE.exec(text)) ?? [];
    if (!whole) continue;
    const mark = Decoration.mark({ class: "access", attributes: { "data-space": space!, title: `${space} memory` } });
    ranges.push(mark.range(from + lead.length, from + whole.length));
  }
  return Decoration.set(ranges);
}
