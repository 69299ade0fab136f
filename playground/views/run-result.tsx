/** What a run gave: its fault or its buffers, and what it printed. */
import type { JSX } from "preact";
import type { Counts } from "../../driver/cpu-api.ts";
import type { RunStatus } from "../hooks/use-run.ts";
import type { BufferPreview } from "../worker/run.ts";
import { formatCount } from "./controls.tsx";
import { ProblemList } from "./problem-list.tsx";

const PER_ROW = 8;

export function RunResult({ status, hasKernel }: { status: RunStatus; hasKernel: boolean }): JSX.Element {
  const { phase, stdout, result, failure } = status;
  const buffers = result?.buffers.toSorted((a, b) => Number(b.changed) - Number(a.changed));
  return (
    <section class="result" aria-label="Result">
      {phase === "idle" && (
        <p class="placeholder">
          {hasKernel
            ? "A run checks every access, and looks for races and uninitialised values."
            : "There is no kernel to run."}
        </p>
      )}
      {(phase === "running" || phase === "stopped") && <p role="status">{progressOf(status)}</p>}
      {failure && <ProblemList label="Fault" problems={[failure]} />}
      {result && <Summary counts={result.counts} />}
      {stdout && <pre aria-label="Printed">{stdout}</pre>}
      {buffers?.map((buffer) => (
        <BufferTable key={buffer.name} {...buffer} />
      ))}
    </section>
  );
}

function progressOf({ phase, progress }: RunStatus): string {
  const word = phase === "running" ? "Running" : "Stopped";
  if (!progress) return word;
  const [done, blocks, instructions] = [progress.blocksDone, progress.blocks, progress.instructions].map(formatCount);
  return `${word}: ${done} of ${blocks} blocks, ${instructions} instructions`;
}

function Summary({ counts: { instructions, bytes } }: { counts: Counts }): JSX.Element {
  return (
    <p class="summary" role="status">
      <b>No faults</b>
      <span>{formatCount(instructions)} instructions</span>
      {Object.entries(bytes).map(
        ([space, { read, written }]) =>
          read + written > 0 && (
            <span title={`${formatCount(read)} read, ${formatCount(written)} written`}>
              <i class="dot" data-space={space} /> {formatCount(read + written)} {space} bytes
            </span>
          ),
      )}
    </p>
  );
}

function BufferTable({ name, length, changed, elements }: BufferPreview): JSX.Element {
  const starts = Array.from({ length: Math.ceil(elements.length / PER_ROW) }, (_, row) => row * PER_ROW);
  const extent = `${elements.length < length ? `the first ${formatCount(elements.length)} of ` : ""}${formatCount(length)}`;
  return (
    <details open={changed}>
      <summary>
        <code>{name}</code>{" "}
        <small>
          {extent} elements{changed ? "" : ", unchanged"}
        </small>
      </summary>
      <div class="elements" tabIndex={0}>
        <table aria-label={name}>
          <tbody>
            {starts.map((start) => (
              <tr>
                <th>{start}</th>
                {elements.slice(start, start + PER_ROW).map(({ value, before }) =>
                  value === before ? (
                    <td>{value}</td>
                  ) : (
                    <td class="changed" title={`was ${before}`}>
                      {value}
                    </td>
                  ),
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}
