/** Inline PTX: operands go into registers of the classes that the constraints name, and the text is copied. */
import type { Instruction, Value } from "../../../ir/ir.ts";
import { isComposite } from "../../../ir/leaves.ts";
import type { Type } from "../../../ir/types.ts";
import { SourceError } from "../../../support/diagnostics.ts";
import { isRegister, type RegisterClass } from "../registers.ts";
import { versionForAssembly } from "../version.ts";
import type { Writer } from "../writer.ts";
import { extended, inClass, isNarrow, transfer } from "./extension.ts";

const CONSTRAINT_CLASSES: Record<string, RegisterClass | undefined> = {
  b: "pred",
  c: "b16",
  h: "b16",
  r: "b32",
  l: "b64",
  f: "f32",
  d: "f64",
};

export function selectAssembly(writer: Writer, asm: Instruction<"asm">): void {
  const refuse = (message: string): never => {
    throw new SourceError(asm.position, message);
  };
  const classFor = (letter: string, type: Type): RegisterClass => {
    const kind = CONSTRAINT_CLASSES[letter] ?? refuse(`the asm constraint '${letter}' is not supported`);
    const isFloat = kind[0] === "f" || type.kind === "float";
    const fits = !isComposite(type) && (!isFloat || kind.slice(1) === writer.classOf(type).slice(1));
    return fits ? kind : refuse(`an asm operand of type ${type.name} does not fit the constraint '${letter}'`);
  };

  const constraints = asm.detail.constraints.split(",").filter((each) => each !== "" && each[0] !== "~");
  const letters = constraints.map((each) => each.replace(/^[=&]+/, ""));
  const outputTypes = writer.leafTypes(asm.type);
  if (letters.length !== outputTypes.length + asm.operands.length) refuse("asm needs one constraint for each operand");
  const outputClasses = outputTypes.map((type, index) => classFor(letters[index], type));
  const outputs = outputClasses.map((kind) => writer.newRegister(kind));

  const inputs = asm.operands.map((value, index) => {
    const letter = letters[outputs.length + index];
    if (letter === "n" || letter === "i") {
      return value.op === "constant"
        ? writer.operand(value)
        : refuse(`the asm constraint '${letter}' needs a constant`);
    }
    // A number names the output whose register this input starts out in.
    const tied = Number(letter);
    if (tied < outputs.length) return place(writer, value, classFor(letters[tied], value.type), outputs[tied]);
    return place(writer, value, classFor(letter, value.type));
  });

  const operands = [...outputs, ...inputs];
  const number = writer.context.nextAssemblyNumber();
  const text = asm.detail.text.replace(/\$(?:(\d+)|\{(\d+)(?::\w*)?\}|(\$)|\{:uid\})/g, (_, plain, braced, dollar) => {
    const index: string | undefined = plain ?? braced;
    if (index === undefined) return dollar ?? number;
    return operands[Number(index)] ?? refuse(`the asm text names operand ${index}, which does not exist`);
  });
  writer.context.needVersion(versionForAssembly(text));
  for (const line of text.split("\n")) if (line.trim() !== "") writer.line(line.trim());
  const results = outputTypes.map((type, index) =>
    inClass(writer, writer.classOf(type), outputs[index], outputClasses[index]),
  );
  writer.bind(asm, results);
}

/** Puts an input into a register of the class: into the given one, or else into any. */
function place(writer: Writer, value: Value, kind: RegisterClass, register?: string): string {
  const widens = isNarrow(value) && (kind === "b32" || kind === "b64");
  const operand = widens ? extended(writer, value, false) : writer.operand(value);
  const from = widens ? "b32" : writer.classOf(value.type);
  if (register === undefined && from === kind && isRegister(operand)) return operand;
  const result = register ?? writer.newRegister(kind);
  transfer(writer, result, kind, operand, from);
  return result;
}
