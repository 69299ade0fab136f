/**
 * What the parser builds for each rule of the grammar. An action gets the position of the rule's first token, then
 * the values of its parts. A bare terminal gives no value, unless it is optional or one of a choice: then its token.
 * A rule with no action passes on the value of its one part.
 */
import type { Position } from "../../support/source.ts";
import { declarationActions } from "./actions/declarations.ts";
import { expressionActions } from "./actions/expressions.ts";
import { nameActions } from "./actions/names.ts";
import { statementActions } from "./actions/statements.ts";
import { typeActions } from "./actions/types.ts";

export const actions = {
  ...nameActions,
  ...typeActions,
  ...expressionActions,
  ...statementActions,
  ...declarationActions,
  List: <Item>(_: Position, first: Item, rest: Item[]): Item[] => [first, ...rest],
};
