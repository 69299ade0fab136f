import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { PointingScope } from "../editor/pointing.tsx";
import { SourceEditor } from "../editor/source-editor.tsx";
import { useBuild } from "../hooks/use-build.ts";
import { useRun } from "../hooks/use-run.ts";
import { useStoredState } from "../hooks/use-stored-state.ts";
import { type Line, linesIn } from "../lines.ts";
import { LANGUAGES, type State, type Update } from "../state.ts";
import type { Contents } from "../worker/build.ts";
import { entriesOf, Select, Toggle } from "./controls.tsx";
import { Header } from "./header.tsx";
import { ProblemList } from "./problem-list.tsx";
import { ResultPane } from "./result-pane.tsx";

export function App(): JSX.Element | null {
  const stored = useStoredState();
  const { state, update, openings } = stored;
  if (!state) return null;
  return (
    <>
      <Header {...stored} state={state} />
      <Workbench key={openings} state={state} update={update} />
    </>
  );
}

function Workbench({ state, update }: { state: State; update: Update }): JSX.Element {
  const builder = useBuild(state);
  const runner = useRun(state);
  const { failure } = runner;
  const marks = useMemo(
    () => (failure ? [failure, ...builder.problems] : builder.problems),
    [builder.problems, failure],
  );
  const content = builder.phase === "failed" ? undefined : builder.contents[state.view];
  const output = useMemo(() => outputOf(content), [content]);

  return (
    <PointingScope>
      <main>
        <section class="pane" aria-label="Source">
          <div class="toolbar">
            <h2>Source</h2>
            <Toggle label="Fast math" value={state.fastMath} onChange={(fastMath) => update({ fastMath })} />
            <Select
              label="Language"
              value={state.language}
              choices={entriesOf(LANGUAGES)}
              onChange={(language) => update({ language })}
            />
          </div>
          <SourceEditor
            text={state.source}
            isIr={state.language === "llvm"}
            problems={marks}
            output={output}
            onChange={(source) => update({ source })}
          />
          <ProblemList label="Problems" problems={builder.problems} />
        </section>
        <ResultPane state={state} update={update} builder={builder} runner={runner} />
      </main>
    </PointingScope>
  );
}

function outputOf(content: Contents[keyof Contents] | undefined): Line[] {
  if (content && "lines" in content) return content.lines;
  return content && "hunks" in content ? linesIn(content.hunks) : [];
}
