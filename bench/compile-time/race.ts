/** Timing two compilers on the same files. They take turns, so that both see the machine in the same state. */
import { median } from "../statistics.ts";

/** Throws if it cannot compile the file. */
export type Contestant = (path: string) => unknown;

export interface Race {
  title: string;
  paths: string[];
  hiplet: Contestant;
  peerName: string;
  peer: Contestant;
}

/** Medians, in milliseconds. */
export interface Times {
  hiplet: number;
  peer: number;
}

export interface Result extends Pick<Race, "title" | "peerName"> {
  files: (Times & { path: string })[];
}

export function millisecondsOf(action: () => unknown): number {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** A file that either refuses is left out. */
export function run({ title, paths, hiplet, peerName, peer }: Race, runs: number): Result {
  const times = new Map(paths.map((path) => [path, [] as Times[]]));
  for (let round = 0; round < runs; round++) {
    for (const [path, rounds] of times) {
      try {
        rounds.push({ hiplet: millisecondsOf(() => hiplet(path)), peer: millisecondsOf(() => peer(path)) });
      } catch {
        times.delete(path);
      }
    }
  }
  const files = Array.from(times, ([path, rounds]) => ({
    path,
    hiplet: median(rounds.map((round) => round.hiplet)),
    peer: median(rounds.map((round) => round.peer)),
  }));
  return { title, peerName, files };
}
