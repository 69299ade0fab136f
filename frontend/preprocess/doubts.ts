/**
 * `#if` reads an unknown name as 0, so after `<boost/version.hpp>` has been skipped, `#if BOOST_VERSION > 107000`
 * may choose another branch than a real build does. That is harmless in host code and wrong in device code, and only
 * sema can tell which is which. So the places that such a choice can affect are recorded as doubts: the conditional,
 * the statements that it lets through, and the uses of macros that it defines.
 */
import { SourceError } from "../../support/diagnostics.ts";
import type { Token } from "../token.ts";
import type { Macro } from "./macro.ts";

export interface Doubt {
  /** The index of a token. Sema raises the error if device code spans it. */
  token: number;
  error: SourceError;
}

const INCLUDE_GUARD = /_(?:H|HH|HPP|HXX|CUH|INCLUDED)_*$/;

export class Doubts {
  readonly list: Doubt[] = [];
  /** Skipped headers, by the word that their library's macros start with. */
  private readonly libraries = new Map<string, string>();
  private readonly settled = new Set<string>();
  private readonly doubtfulMacros = new Map<Macro, SourceError>();

  skipLibrary(header: string): void {
    const word = /^[a-z\d]*[a-z]/i.exec(header)?.[0].toUpperCase();
    if (word && !this.libraries.has(word)) this.libraries.set(word, header);
  }

  /** The user has said that this macro is undefined. */
  settle(name: string): void {
    this.settled.add(name);
  }

  /** The doubt that arises from testing a name that is not defined, if any. */
  aboutUndefined({ text, position }: Token): SourceError | undefined {
    if (this.libraries.size === 0 || this.settled.has(text) || INCLUDE_GUARD.test(text)) return undefined;
    const header = this.libraries.get(/^_*([A-Z\d]*[A-Z])\d*_/.exec(text)?.[1] ?? "");
    if (header === undefined) return undefined;
    const cause = `device code depends on '${text}', which the skipped header <${header}> may define`;
    return new SourceError(position, `${cause}; give the header's folder with -I, or settle it with -D or -U`);
  }

  aboutMacro(macro: Macro): SourceError | undefined {
    return this.doubtfulMacros.size === 0 ? undefined : this.doubtfulMacros.get(macro);
  }

  taint(macro: Macro, error: SourceError): void {
    this.doubtfulMacros.set(macro, error);
  }

  record(token: number, error: SourceError): void {
    this.list.push({ token, error });
  }
}
