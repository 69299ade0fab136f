/** Sets up one compile's semantic analysis, and ties its layers together. */
import type { Diagnostics } from "../../support/diagnostics.ts";
import { lastAtOrBefore, NO_POSITION } from "../../support/source.ts";
import type { Preprocessed } from "../preprocess/preprocess.ts";
import { Later } from "../syntax/cursor.ts";
import { parseTranslationUnit } from "../syntax/parser.generated.ts";
import type * as S from "../syntax/syntax.ts";
import { TokenStream } from "../syntax/token-stream.ts";
import { declare } from "./declarations/declarations.ts";
import { resolveType } from "./declarations/declarators.ts";
import { declareEnum } from "./declarations/enums.ts";
import { impliedGuides } from "./declarations/guides.ts";
import { checkLambda } from "./declarations/lambdas.ts";
import { declareRecord } from "./declarations/records.ts";
import { check } from "./expressions/expressions.ts";
import { initialize } from "./initialization/initialize.ts";
import { Library, type LibraryOptions } from "./library.ts";
import { MAX_WORK } from "./limits.ts";
import { parse } from "./names/oracle.ts";
import { checkTemplateArgument } from "./names/resolve.ts";
import { namespaceScope, type Recursion, type Sema } from "./scope.ts";
import { checkBody } from "./statements/bodies.ts";
import { checkStatementExpression } from "./statements/statements.ts";
import { define, indexDeclarations, type TopLevel } from "./top-level.ts";

const RECURSION: Recursion = {
  parse,
  check,
  resolveType,
  checkTemplateArgument,
  initialize,
  declare,
  impliedGuides,
  checkLambda,
  checkStatementExpression,
  checkBody,
  declareTag: (syntax, scope, standsAlone) =>
    syntax.kind === "record" ? declareRecord(syntax, scope, standsAlone) : declareEnum(syntax, scope, standsAlone),
};

export interface Unit {
  readonly sema: Sema;
  readonly syntax: Later<Later<S.Declaration>[]>;
  readonly declarations: TopLevel[];
}

/** Indexes a file's declarations, having parsed next to none of them. */
export function openUnit(
  { tokens, language, skippedHeaders, packing }: Preprocessed,
  options: LibraryOptions,
  diagnostics: Diagnostics,
): Unit {
  const stream = new TokenStream(tokens, language === "cl");
  const library = new Library(language, options, () => sema);
  let caughtUp = 0;
  let declarations: TopLevel[] = [];
  const sema: Sema = {
    ...RECURSION,
    language,
    target: options.target,
    diagnostics,
    global: library.global,
    skippedHeaders,
    packingAt: (token) => packing[lastAtOrBefore(packing, token, (change) => stream.indexOf(change.token))]?.alignment,
    qualifiedDeclarations: new Map(),
    roots: [],
    kernelTemplates: [],
    hostRoutines: [],
    hostUses: [],
    missedLaunches: [],
    uses: undefined,
    depth: 0,
    budget: MAX_WORK + tokens.length,
    position: NO_POSITION,
    errors: [],
    catchUp(horizon) {
      while (declarations[caughtUp]?.order < horizon) {
        const declaration = declarations[caughtUp++];
        if (!declaration.outline.isFunction) define(declaration);
      }
    },
  };
  library.declareConstants(options);
  const syntax = new Later(stream, 0, stream.tokens.length - 1, parseTranslationUnit);
  declarations = indexDeclarations(parse(syntax, namespaceScope(sema, sema.global, 0)), sema, library.open);
  return { sema, syntax, declarations };
}
