/** The IR types of C++'s scalars. */
import { spaceOf, representation, isOneBit, type Type } from "../frontend/ast/types.ts";
import * as ir from "../ir/types.ts";

export function valueType(type: Type): ir.Type {
  switch (type.kind) {
    case "void":
      return ir.VOID;
    case "pointer":
    case "reference":
      return ir.POINTER[spaceOf(type.target)];
    case "nullptr":
      return ir.POINTER.generic;
    default:
      return ir.SCALAR[representation(type).scalar];
  }
}

/** A bool is one bit as a value, and a byte in memory. */
export function memoryType(type: Type): ir.Type {
  return isOneBit(type) ? ir.I8 : valueType(type);
}
