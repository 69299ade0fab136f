/** The passes that changed the IR, in order, each with the instructions that it added or took away. */
import type { JSX } from "preact";
import type { PassSummary } from "../worker/build.ts";
import { formatCount, Radios } from "./controls.tsx";

export function PassList({
  passes,
  step,
  onChange,
}: {
  passes: PassSummary[];
  step: number;
  onChange(step: number): void;
}): JSX.Element {
  const choices = passes.map(({ name, instructions }, index) => {
    const growth = index === 0 ? 0 : instructions - passes[index - 1].instructions;
    const text =
      index === 0
        ? formatCount(instructions)
        : growth === 0
          ? ""
          : `${growth > 0 ? "+" : "−"}${formatCount(Math.abs(growth))}`;
    const entry = (
      <>
        <span>{name}</span>
        <small title={`${formatCount(instructions)} instructions`}>{text}</small>
      </>
    );
    return [index, entry] as const;
  });
  return (
    <Radios
      class="passes"
      label="Pass"
      value={Math.min(step, passes.length - 1)}
      choices={choices}
      onChange={onChange}
    />
  );
}
