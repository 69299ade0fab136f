/** The page's end of a worker. Only the latest job's replies get through. */
import { plainError } from "./problems.ts";
import type { State } from "./state.ts";
import type { Job, Outcome, Reply } from "./worker/worker.ts";

/** A new worker is slow until it has warmed up, so an unwanted job is given this long to end by itself. */
const PATIENCE_MILLISECONDS = 2000;

interface Task<Name extends Job> {
  state: State;
  listener(reply: Reply<Outcome<Name>>): void;
}

export class Jobs<Name extends Job> {
  private readonly job: Name;
  private worker: Worker | undefined;
  private running: Task<Name> | undefined;
  private wanted: Task<Name> | undefined;
  private deadline: ReturnType<typeof setTimeout> | undefined;

  constructor(job: Name) {
    this.job = job;
  }

  start(state: State, listener: Task<Name>["listener"]): void {
    this.abandon();
    this.wanted = { state, listener };
    if (!this.running) this.next();
  }

  /** No more replies are wanted. */
  abandon(): void {
    this.wanted = undefined;
    if (!this.running) return;
    this.deadline ??= setTimeout(() => this.replaceWorker(), PATIENCE_MILLISECONDS);
  }

  /** Ends the job at once. */
  stop(): void {
    this.wanted = undefined;
    if (this.running) this.replaceWorker();
  }

  private replaceWorker(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.next();
  }

  private next(): void {
    clearTimeout(this.deadline);
    this.deadline = undefined;
    this.running = this.wanted;
    if (this.running) (this.worker ??= this.newWorker()).postMessage({ job: this.job, state: this.running.state });
  }

  private newWorker(): Worker {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.addEventListener("message", ({ data }) => worker === this.worker && this.receive(data));
    worker.addEventListener("error", () => {
      this.wanted?.listener({ kind: "failed", failure: plainError("the compiler could not be loaded") });
      this.stop();
    });
    return worker;
  }

  private receive(reply: Reply<Outcome<Name>>): void {
    const isWanted = this.running === this.wanted;
    if (isWanted) this.wanted?.listener(reply);
    if (reply.kind === "progress") return;
    if (isWanted) this.wanted = undefined;
    this.next();
  }
}
