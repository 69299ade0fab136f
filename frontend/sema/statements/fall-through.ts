/** Whether control can reach the end of a function. Where that is in doubt it cannot, since the answer is a warning. */
import { discardedOperands, type Expression, type Statement } from "../../ast/tree.ts";

export function canFallThrough(statements: Statement[]): boolean {
  return runAll(statements, { isLeft: false });
}

/** The loop or switch that a `break` leaves. */
interface Exit {
  isLeft: boolean;
}

function runAll(statements: Statement[], exit: Exit): boolean {
  let isReached = true;
  for (const statement of statements) isReached = statement.kind === "label" || (isReached && run(statement, exit));
  return isReached;
}

function run(statement: Statement, exit: Exit): boolean {
  switch (statement.kind) {
    case "block":
      return runAll(statement.statements, exit);
    case "if": {
      let completes = false;
      for (const { condition, body } of statement.arms) {
        if (!isAlways(condition, false) && run(body, exit)) completes = true;
        if (isAlways(condition, true)) return completes;
      }
      return !statement.otherwise || run(statement.otherwise, exit) || completes;
    }
    case "loop": {
      const inner = { isLeft: false };
      const reachesTest = run(statement.body, inner) || statement.testsFirst;
      return inner.isLeft || (reachesTest && statement.condition !== undefined && !isAlways(statement.condition, true));
    }
    case "switch": {
      const inner = { isLeft: false };
      const { value, otherwise, body } = statement;
      // A switch over an enumeration is taken to name every value.
      const tested = value.kind === "convert" ? value.operand : value;
      return run(body, inner) || inner.isLeft || (!otherwise && tested.type.kind !== "enum");
    }
    case "break":
      exit.isLeft = true;
      return false;
    case "expression":
      return !mayStop(statement.value);
    case "asm":
      return !/\b(trap|exit|s_trap|s_endpgm)\b/.test(statement.text);
    default:
      return statement.kind === "declare" || statement.kind === "label";
  }
}

function isAlways(condition: Expression, truth: boolean): boolean {
  return condition.kind === "constant" && Boolean(condition.value) === truth;
}

const STOPPING = /trap|unreachable|abort|assert|exit|fail|fatal|panic|error/i;

function mayStop(value: Expression): boolean {
  if (value.kind === "comma") return mayStop(value.right) || discardedOperands(value).some(mayStop);
  if (value.kind === "intrinsic") return STOPPING.test(value.name);
  return value.kind === "call" && "name" in value.callee && STOPPING.test(value.callee.name);
}
