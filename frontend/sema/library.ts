/** Brings the built-in library's declarations into namespaces, one name at a time. */
import type { Language } from "../../support/options.ts";
import { NO_POSITION } from "../../support/source.ts";
import type { Target } from "../../support/target.ts";
import { constant } from "../ast/build.ts";
import { LIBRARY_ORDER, type Namespace, type Pending } from "../ast/entities.ts";
import { INT } from "../ast/types.ts";
import { conditionOf, findDeclarations, tokensOf } from "../library/stored.ts";
import { Later } from "../syntax/cursor.ts";
import { outline } from "../syntax/outline.ts";
import { parseDeclaration } from "../syntax/parser.generated.ts";
import type * as S from "../syntax/syntax.ts";
import { TokenStream } from "../syntax/token-stream.ts";
import { introduce } from "./names/lookup.ts";
import { namespaceScope, type Sema } from "./scope.ts";
import { createNamespace, deferDeclaration } from "./top-level.ts";

export interface LibraryOptions {
  target: Target;
  fastMath: boolean;
  /** False for code that will run as IR, which cannot execute inline PTX. */
  inlinePtx?: boolean;
}

/** The library's text never changes, so its tokens and syntax serve every compile. */
const syntaxCache = new Map<number, Later<S.Declaration>>();

function syntaxOf(id: number): Later<S.Declaration> {
  if (!syntaxCache.has(id)) {
    const stream = new TokenStream(tokensOf(id));
    syntaxCache.set(id, new Later(stream, 0, outline(stream, 0).end, parseDeclaration));
  }
  return syntaxCache.get(id)!;
}

export class Library {
  readonly global: Namespace;
  private readonly sema: () => Sema;
  /** The folders that apply. */
  private readonly conditions: string[];
  private readonly pending = new Map<number, Pending>();

  constructor(language: Language, options: LibraryOptions, sema: () => Sema) {
    this.sema = sema;
    this.conditions = ["", language === "cl" ? "" : "cpp", language, options.target.family];
    this.global = this.createNamespace("", undefined);
  }

  /** The constants that the library chooses its code by. */
  declareConstants({ target, fastMath, inlinePtx = true }: LibraryOptions): void {
    const nvptx = target.family === "nvptx" ? target.generation : 0;
    const constants = {
      nvptx,
      ptx: inlinePtx ? nvptx : 0,
      amdgcn: nvptx ? 0 : target.generation,
      gcn: inlinePtx && !nvptx ? target.generation : 0,
      warp_size: target.warpSize,
      fast_math: Number(fastMath),
    };
    const scope = namespaceScope(this.sema(), this.global, LIBRARY_ORDER);
    for (const [name, value] of Object.entries(constants))
      introduce(scope, `__hiplet_${name}`, { kind: "value", value: constant(INT, value, NO_POSITION) });
  }

  readonly open = (parent: Namespace, name: string): Namespace => {
    let namespace = parent.children.get(name);
    if (!namespace) {
      parent.children.set(name, (namespace = this.createNamespace(name, parent)));
      // Its using-directives are filed under the empty name.
      for (const pending of name ? (namespace.library("") ?? []) : []) pending.declare?.();
    }
    return namespace;
  };

  private createNamespace(name: string, parent: Namespace | undefined): Namespace {
    const pathOf = (each: Namespace | undefined): string =>
      each?.parent ? `${pathOf(each.parent)}${each.name}::` : "";
    const path = parent ? `${pathOf(parent)}${name}::` : "";
    const found = new Map<string, Pending[] | undefined>();
    const namespace = createNamespace(name, parent, (member) => {
      if (!found.has(member)) {
        const ids = findDeclarations(path + member);
        found.set(member, ids && this.declarationsOf(namespace, member, ids));
      }
      return found.get(member);
    });
    return namespace;
  }

  /** A name with no declarations of its own is a namespace. */
  private declarationsOf(namespace: Namespace, name: string, ids: number[]): Pending[] {
    const scope = namespaceScope(this.sema(), namespace, LIBRARY_ORDER);
    if (ids.length === 0)
      return [{ order: LIBRARY_ORDER, declare: () => introduce(scope, name, this.open(namespace, name)) }];
    const applicable = ids.filter((id) => this.conditions.includes(conditionOf(id)));
    for (const id of applicable) if (!this.pending.has(id)) this.pending.set(id, deferDeclaration(syntaxOf(id), scope));
    return applicable.map((id) => this.pending.get(id)!);
  }
}
