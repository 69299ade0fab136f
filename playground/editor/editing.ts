import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

/** What every editable text has. Ctrl+Enter is left to the page, which runs the kernel. */
export const EDITING: Extension = [
  lineNumbers(),
  history(),
  indentOnInput(),
  bracketMatching(),
  highlightSpecialChars(),
  keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, indentWithTab]),
];
