/** The compiler's thread. It takes one job at a time, and its last reply to each is `done` or `failed`. */
import { plainError, type Problem } from "../problems.ts";
import type { State } from "../state.ts";
import { build } from "./build.ts";
import { run } from "./run.ts";

const JOBS = { build, run };

export type Job = keyof typeof JOBS;
export type Outcome<Name extends Job> = ReturnType<(typeof JOBS)[Name]>;
export type Reply<Value> = { kind: "progress" | "done"; value: Value } | { kind: "failed"; failure: Problem };

function reply(message: Reply<unknown>): void {
  postMessage(message);
}

addEventListener("message", ({ data: { job, state } }: MessageEvent<{ job: Job; state: State }>) => {
  try {
    reply({ kind: "done", value: JOBS[job](state, (value) => reply({ kind: "progress", value })) });
  } catch (thrown) {
    reply({ kind: "failed", failure: plainError(String(thrown)) });
  }
});
