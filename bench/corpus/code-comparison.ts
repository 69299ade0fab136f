/** What `ptxas` makes of hiplet's PTX and of nvcc's, over a corpus. Only the kernels that both have are compared. */
import { compareCode, printCodeTable, type Row } from "../code-table.ts";
import { readMachineCode, readResources } from "../machine-code.ts";
import { kernelsOfPtx } from "../ptx-kernels.ts";
import type { Oracles } from "./oracles.ts";

/** The largest frame among a file's kernels, in bytes. */
interface Frames {
  file: string;
  ours: number;
  theirs: number;
  /** Whether a kernel takes a struct that is long enough to hold a table. */
  takesStruct: boolean;
}

const MAX_VECTOR_BYTES = 16;
const SHOWN_SYMBOL_LENGTH = 32;

export class CodeComparison {
  private readonly oracles: Oracles;
  private readonly frames: Frames[] = [];
  private readonly rows: Row[] = [];

  constructor(oracles: Oracles) {
    this.oracles = oracles;
  }

  addFrames(file: string, ...both: [ours: string, theirs: string]): void {
    const symbols = both.map(kernelsOfPtx);
    const [ours, theirs] = both.map((ptx) => {
      const kernels = [...readResources(this.oracles.resources(ptx))];
      const shared = kernels.filter(([symbol]) => symbols.every((known) => known.has(symbol)));
      return Math.max(0, ...shared.map(([, { frame }]) => frame));
    });
    const sizes = [...symbols[0].values()].flatMap((layout) => layout.match(/(?<=\+)\d+/g) ?? []);
    this.frames.push({ file, ours, theirs, takesStruct: sizes.some((size) => Number(size) > MAX_VECTOR_BYTES) });
  }

  addCode(file: string, ...both: [ours: string, theirs: string]): void {
    const [ours, theirs] = both.map((ptx) => readMachineCode(this.oracles.disassemble(ptx)));
    for (const [symbol, code] of ours) {
      const name = `${file} ${this.rows.length} ${symbol.slice(0, SHOWN_SYMBOL_LENGTH)}`;
      if (theirs.has(symbol)) this.rows.push({ name, figures: compareCode(code, theirs.get(symbol)!) });
    }
  }

  printFrames(): void {
    const larger = this.frames.filter(({ ours, theirs }) => ours > theirs);
    const framed = this.frames.filter(({ theirs }) => theirs > 0);
    const gone = framed.filter(({ ours }) => ours === 0);
    const smaller = framed.filter(({ ours, theirs }) => ours > 0 && ours < theirs);
    console.log(`\nOf ${this.frames.length} files, ${framed.length} have a stack frame under nvcc.`);
    console.log(`Under hiplet it is gone in ${gone.length}, and smaller in ${smaller.length}.`);
    const [takers, gainers] = [this.frames, [...gone, ...smaller]].map((some) =>
      some.filter((each) => each.takesStruct),
    );
    console.log(
      `${takers.length} files pass a struct of over ${MAX_VECTOR_BYTES} bytes; ${gainers.length} of them are among those.`,
    );
    console.log(`${larger.length} files have a larger frame than under nvcc.`);
    for (const { file, ours, theirs } of larger) console.log(`  ${file}: ${ours} bytes, not ${theirs}`);
    const same = framed.filter(({ ours, theirs }) => ours === theirs);
    console.log(`${same.length} have one of the same size.`);
    for (const { file, ours } of same) console.log(`  ${file}: ${ours} bytes`);
  }

  printCode(): void {
    console.log("\nhiplet / nvcc");
    printCodeTable(this.rows, [[`mean of ${this.rows.length} kernels`, this.rows]]);
  }
}
