/** The figures of `hiplet compare` for two strategies, as pairs of bars. */
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { KernelComparison, Row } from "../../driver/api.ts";
import { SIDES } from "../state.ts";
import { formatCount, Select } from "./controls.tsx";

/** One that the target does not have is left out, and so is a rare one that both sides have none of. */
const FIGURES: { name: string; of(row: Row): number | undefined; isRare?: boolean }[] = [
  { name: "Private bytes", of: (row) => row.scratchBytes ?? row.privateBytes },
  { name: "Generic accesses", of: (row) => row.genericAccesses },
  { name: "Specific accesses", of: (row) => row.specificAccesses },
  { name: "Casts", of: (row) => row.castsAfter, isRare: true },
  { name: "Shared bytes", of: (row) => row.sharedBytes, isRare: true },
  { name: "Bank conflicts", of: (row) => row.bankConflicts, isRare: true },
  { name: "Instructions", of: (row) => row.instructions },
  { name: "VGPRs", of: (row) => row.vgprs },
  { name: "Occupancy", of: (row) => row.occupancy },
];

export function Figures({
  kernels,
  isSameCode,
}: {
  kernels: KernelComparison[];
  isSameCode: boolean;
}): JSX.Element | null {
  const [chosen, choose] = useState("");
  if (kernels.length === 0) return null;
  const { symbol, rows, explanation } = kernels.find(({ symbol }) => symbol === chosen) ?? kernels[0];
  return (
    <section class="figures" aria-label="Figures">
      <div class="charts">
        {FIGURES.map(({ name, of, isRare }) => {
          const values = rows.flatMap((row) => of(row) ?? []);
          return values.length === 0 || (isRare && Math.max(...values) === 0) ? null : (
            <Bars name={name} values={values} />
          );
        })}
      </div>
      <p class="verdict">
        {kernels.length > 1 && (
          <Select
            label="Kernel"
            value={symbol}
            choices={kernels.map(({ symbol, kernel }) => [symbol, kernel])}
            onChange={choose}
          />
        )}
        {isSameCode ? "A and B give the same code." : withSideNames(explanation, rows)}
      </p>
    </section>
  );
}

function Bars({ name, values }: { name: string; values: number[] }): JSX.Element {
  const most = Math.max(...values, 1);
  return (
    <figure class={values[0] === values[1] ? "equal" : undefined} aria-label={name}>
      <figcaption>{name}</figcaption>
      {values.map((value, side) => (
        <div class="bar" data-side={SIDES[side]}>
          <small>{SIDES[side]}</small>
          <span class="track">
            <span style={{ width: `${(100 * value) / most}%` }} />
          </span>
          <output>{formatCount(value)}</output>
        </div>
      ))}
    </figure>
  );
}

/** The sentences begin with a row's flags, and the page calls the rows A and B. */
function withSideNames(sentences: string[], rows: Row[]): string {
  const names = rows.map(({ label }) => `${label === "default" ? "The default" : label} `);
  const rename = (sentence: string): string => {
    const side = names.findIndex((name) => sentence.startsWith(name) && !sentence.startsWith(`${name}--`));
    return side < 0 ? sentence.replace("; --remarks says why", "") : sentence.replace(names[side], `${SIDES[side]} `);
  };
  return sentences.map(rename).join(" ");
}
