/** Compiles whenever the state changes. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Jobs } from "../jobs.ts";
import type { Problem } from "../problems.ts";
import type { State } from "../state.ts";
import type { Build, Contents } from "../worker/build.ts";

const TYPING_PAUSE_MILLISECONDS = 150;

const jobs = new Jobs("build");

interface BuildStatus {
  phase: "compiling" | "done" | "failed" | "stopped";
  problems: Problem[];
  /** The last source that compiled, and what has been made of it for each view. */
  source?: string;
  contents: Partial<Contents>;
}

export interface Builder extends BuildStatus {
  stop(): void;
}

export function useBuild(state: State): Builder {
  const [status, setStatus] = useState<BuildStatus>({ phase: "compiling", problems: [], contents: {} });
  const lastSource = useRef(state.source);
  const pause = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const { source, language, arch, emit, optimize, fastMath, strategies, side, view, step } = state;

  useLayoutEffect(() => {
    const start = (): void =>
      jobs.start(state, (reply) => {
        const build = reply.kind === "failed" ? { problems: [reply.failure] } : reply.value;
        setStatus((old) => statusAfter(old, build, source));
      });
    setStatus((old) => ({ ...old, phase: "compiling" }));
    pause.current = setTimeout(start, source === lastSource.current ? 0 : TYPING_PAUSE_MILLISECONDS);
    lastSource.current = source;
    return () => {
      clearTimeout(pause.current);
      jobs.abandon();
    };
  }, [source, language, arch, emit, optimize, fastMath, strategies, side, view, step]);

  const stop = (): void => {
    clearTimeout(pause.current);
    jobs.stop();
    setStatus((old) => ({ ...old, phase: "stopped" }));
  };
  return { ...status, stop };
}

function statusAfter(old: BuildStatus, { problems, contents }: Build, source: string): BuildStatus {
  if (!contents) return { ...old, phase: "failed", problems };
  return {
    phase: "done",
    problems,
    source,
    contents: source === old.source ? { ...old.contents, ...contents } : contents,
  };
}
