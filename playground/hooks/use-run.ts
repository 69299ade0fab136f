/** Runs the kernel on request, in a worker of its own, so that compiling goes on meanwhile. */
import { useLayoutEffect, useState } from "preact/hooks";
import { Jobs } from "../jobs.ts";
import type { State } from "../state.ts";
import type { Run } from "../worker/run.ts";

const jobs = new Jobs("run");

export interface RunStatus extends Run {
  phase: "idle" | "running" | "done" | "stopped";
}

export interface Runner extends RunStatus {
  start(launch: string): void;
  stop(): void;
}

const IDLE: RunStatus = { phase: "idle", stdout: "" };

export function useRun(state: State): Runner {
  const [status, setStatus] = useState(IDLE);
  const { source, language, arch, optimize, fastMath, strategies, side } = state;

  // A result is of the code that gave it.
  useLayoutEffect(() => {
    setStatus(IDLE);
    return () => jobs.stop();
  }, [source, language, arch, optimize, fastMath, strategies, side]);

  const start = (launch: string): void => {
    jobs.stop();
    setStatus({ phase: "running", stdout: "" });
    jobs.start({ ...state, launch }, (reply) => {
      const run: Run = reply.kind === "failed" ? { stdout: "", failure: reply.failure } : reply.value;
      setStatus({ ...run, phase: reply.kind === "progress" ? "running" : "done" });
    });
  };
  const stop = (): void => {
    jobs.stop();
    setStatus((old) => ({ ...old, phase: "stopped" }));
  };
  return { ...status, start, stop };
}
