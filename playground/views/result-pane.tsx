/** The right half of the page: the choice of view and target, the view itself, and a footer that goes with it. */
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { ARCHITECTURES } from "../../driver/api.ts";
import { Listing } from "../editor/listing.tsx";
import type { Builder } from "../hooks/use-build.ts";
import { useMedia } from "../hooks/use-media.ts";
import type { Runner } from "../hooks/use-run.ts";
import { type Hunk, onlyChanges, type Space } from "../lines.ts";
import { isAmd, LEVELS, type State, type Update, VIEWS } from "../state.ts";
import type { Contents } from "../worker/build.ts";
import { CopyButton, entriesOf, Radios, Select, Toggle } from "./controls.tsx";
import { OneColumn, TwoColumns } from "./differences.tsx";
import { Figures } from "./figures.tsx";
import { PassList } from "./pass-list.tsx";
import { RunView } from "./run-view.tsx";
import { StrategyPicker } from "./strategies.tsx";

const SPACES: Space[] = ["global", "shared", "constant", "parameter", "private", "generic"];

interface Props {
  state: State;
  update: Update;
  builder: Builder;
  runner: Runner;
}

export function ResultPane(props: Props): JSX.Element {
  const { state, update, builder } = props;
  const { view } = state;
  const sides = view === "compare" ? ([0, 1] as const) : [undefined];
  return (
    <section class="pane" aria-label={VIEWS[view]} data-view={view} data-phase={builder.phase}>
      <div class="toolbar">
        <Radios
          class="tabs"
          label="View"
          value={view}
          choices={entriesOf(VIEWS)}
          onChange={(view) => update({ view })}
        />
        <Target {...props} />
      </div>
      <div class="settings">
        {sides.map((side) => (
          <StrategyPicker state={state} update={update} side={side} />
        ))}
      </div>
      <View {...props} />
    </section>
  );
}

function Target({ state, update }: Props): JSX.Element {
  const { view, emit, arch, optimize } = state;
  return (
    <div class="target">
      {(view === "output" || view === "compare") && (
        <Radios<State["emit"]>
          class="segments"
          label="Format"
          value={emit}
          choices={[
            ["asm", isAmd(state) ? "AMDGCN" : "PTX"],
            ["llvm", "IR"],
          ]}
          onChange={(emit) => update({ emit })}
        />
      )}
      <Select
        label="Chip"
        value={arch}
        choices={ARCHITECTURES.map((name) => [name, name])}
        onChange={(arch) => update({ arch })}
      />
      <Select
        label="Optimisation"
        value={optimize}
        choices={LEVELS.map((level) => [level, `-O${level}`])}
        onChange={(optimize) => update({ optimize })}
      />
    </div>
  );
}

function View(props: Props): JSX.Element {
  const { state, update, builder, runner } = props;
  const { view } = state;
  const { output, compare, passes, run } = builder.contents;
  if (view === "compare" && compare) return <CompareView {...props} {...compare} />;
  if (view === "passes" && passes) return <PassesView {...props} {...passes} />;
  if (view === "output" && output) {
    const code = (): string => output.lines.map(({ text }) => `${text}\n`).join("");
    const copy = <CopyButton label="Copy code" subject={output} getText={code} fallback="Select all, and copy" />;
    return (
      <Frame builder={builder} options={copy}>
        <Listing label="Output" lines={output.lines} wraps />
      </Frame>
    );
  }
  if (view === "run" && run) {
    const help = (
      <p>
        The launch is a file for <code>hiplet run</code>. Ctrl+Enter runs it.
      </p>
    );
    return (
      <Frame builder={builder} help={help}>
        <RunView state={state} update={update} kernels={run.kernels} phase={builder.phase} runner={runner} />
      </Frame>
    );
  }
  return (
    <Frame builder={builder}>
      <p class="placeholder">
        {builder.phase !== "compiling" && "There is nothing to show until the source compiles."}
      </p>
    </Frame>
  );
}

function CompareView({ state, builder, hunks, figures }: Props & Contents["compare"]): JSX.Element {
  const [shown, foldToggle] = useFolding(hunks);
  const [wish, setWish] = useState<boolean>();
  // The lines of IR are too long for half a pane.
  const hasRoom = useMedia("(min-width: 1200px)") && state.emit === "asm";
  const isSplit = wish ?? hasRoom;
  const options = (
    <>
      <Toggle label="Side by side" value={isSplit} onChange={setWish} />
      {foldToggle}
    </>
  );
  return (
    <Frame builder={builder} options={options}>
      <Figures kernels={figures} isSameCode={!hunks.some(({ changed }) => changed)} />
      {isSplit ? <TwoColumns hunks={shown} /> : <OneColumn hunks={shown} />}
    </Frame>
  );
}

function PassesView({ state, update, builder, hunks, passes, step }: Props & Contents["passes"]): JSX.Element {
  const [shown, foldToggle] = useFolding(hunks);
  return (
    <Frame builder={builder} options={foldToggle}>
      <PassList passes={passes} step={state.step} onChange={(step) => update({ step })} />
      <OneColumn key={step} hunks={shown} />
    </Frame>
  );
}

function useFolding(hunks: Hunk[]): [shown: Hunk[], toggle: JSX.Element] {
  const [folds, setFolds] = useState(true);
  const shown = useMemo(() => (folds ? onlyChanges(hunks) : hunks), [hunks, folds]);
  return [shown, <Toggle label="Only changes" value={folds} onChange={setFolds} />];
}

const LEGEND = SPACES.map((space) => (
  <span>
    <i class="dot" data-space={space} /> {space}
  </span>
));

interface FrameProps {
  builder: Builder;
  help?: ComponentChildren;
  options?: ComponentChildren;
  children: ComponentChildren;
}

function Frame({ builder: { phase, stop }, help = LEGEND, options, children }: FrameProps): JSX.Element {
  return (
    <>
      <div class="content">{children}</div>
      <p class="status" role="status">
        {phase === "compiling" && (
          <span class="slow">
            Compiling… <button onClick={stop}>Stop</button>
          </span>
        )}
        {phase === "failed" && <span>The source has errors</span>}
        {phase === "stopped" && <span>Stopped. Any change compiles again</span>}
      </p>
      <footer>
        {help}
        <div class="options">{options}</div>
      </footer>
    </>
  );
}
