/** The launch, to edit and to run. */
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { KernelDescription } from "../../driver/api.ts";
import { draftLaunch } from "../../driver/cpu-api.ts";
import { EDITING } from "../editor/editing.ts";
import { LAUNCH } from "../editor/languages.ts";
import { useEditor } from "../editor/use-editor.ts";
import type { Builder } from "../hooks/use-build.ts";
import type { Runner } from "../hooks/use-run.ts";
import { SAMPLES } from "../samples.ts";
import type { State, Update } from "../state.ts";
import { Select } from "./controls.tsx";
import { RunResult } from "./run-result.tsx";

interface Props {
  state: State;
  update: Update;
  kernels: KernelDescription[];
  /** Until it is `done`, the kernels are those of an earlier source. */
  phase: Builder["phase"];
  runner: Runner;
}

export function RunView({ state, update, kernels, phase, runner }: Props): JSX.Element {
  const launch = launchOf(state, kernels);
  const { parent } = useEditor({
    text: launch,
    label: "Launch",
    extensions: () => EDITING,
    settings: LAUNCH,
    onChange: (launch) => update({ launch }),
  });

  // A run that is asked for during a compile waits for it, because the launch may follow the signature.
  const [isAskedFor, askForRun] = useState(false);
  useEffect(() => {
    if (!isAskedFor || phase === "compiling") return;
    askForRun(false);
    if (launch) runner.start(launch);
  }, [isAskedFor, phase]);

  useEffect(() => {
    const onKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): void => {
      if (key === "Enter" && (ctrlKey || metaKey)) askForRun(true);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  // The first kernel's draft is not stored, so that it goes on following the signature.
  const draft = (index: number): void => update({ launch: index === 0 ? null : draftLaunch(kernels[index], kernels) });
  return (
    <div class="run">
      <div class="actions">
        <h2>Launch</h2>
        {kernels.length > 1 ? (
          <Select
            label="Fill in from a signature"
            value={-1}
            choices={[[-1, "Fill in for…"], ...kernels.map(({ name }, index) => [index, name] as const)]}
            onChange={draft}
          />
        ) : (
          <button
            title="Fill in the launch from the kernel's signature"
            disabled={kernels.length === 0}
            onClick={() => draft(0)}
          >
            From signature
          </button>
        )}
        {runner.phase === "running" ? (
          <button class="primary" onClick={runner.stop}>
            Stop
          </button>
        ) : (
          <button class="primary" disabled={!launch} title="Ctrl+Enter" onClick={() => askForRun(true)}>
            Run on the CPU
          </button>
        )}
      </div>
      <div class="editor launch" ref={parent} />
      <RunResult status={runner} hasKernel={launch !== ""} />
    </div>
  );
}

/** A sample's launch gives way to a draft when its kernel is gone. One that the user wrote never does. */
function launchOf({ launch }: State, kernels: KernelDescription[]): string {
  const isLeftOver = (text: string): boolean =>
    SAMPLES.some(({ state }) => state.launch === text) && !kernels.some(({ name }) => name === JSON.parse(text).kernel);
  if (launch !== null && !isLeftOver(launch)) return launch;
  return kernels.length > 0 ? draftLaunch(kernels[0], kernels) : "";
}
