/**
 * The state as a URL's fragment. People store these, so every later release must open them whole: docs/playground.md
 * has the format. A new field needs a default here, and any other change a new version.
 */
import { ARCHITECTURES, STRATEGIES } from "../driver/api.ts";
import { LANGUAGES, LEVELS, type State, VIEWS } from "./state.ts";

const VERSION = 1;

/** A short link could otherwise unpack to gigabytes. */
const MAX_MEGABYTES = 4;

/** Its message says what is wrong, as a sentence for the user. */
export class LinkError extends Error {}

type Rule = (value: unknown) => boolean;

function oneOf(choices: readonly unknown[]): Rule {
  return (value) => choices.includes(value);
}

function isStrategies(value: unknown): boolean {
  const entries = Object.entries(value ?? {});
  const choices = new Map<string, readonly unknown[]>(Object.entries(STRATEGIES));
  return entries.length === choices.size && entries.every(([name, choice]) => choices.get(name)?.includes(choice));
}

const RULES: Record<keyof State, Rule> = {
  source: (value) => typeof value === "string",
  language: oneOf(Object.keys(LANGUAGES)),
  arch: oneOf(ARCHITECTURES),
  emit: oneOf(["asm", "llvm"]),
  optimize: oneOf(LEVELS),
  fastMath: oneOf([false, true]),
  strategies: (value) => Array.isArray(value) && value.length === 2 && value.every(isStrategies),
  side: oneOf([0, 1]),
  view: oneOf(Object.keys(VIEWS)),
  step: (value) => Number.isInteger(value) && Number(value) >= 0,
  launch: (value) => value === null || typeof value === "string",
};

export async function writeLink(state: State): Promise<string> {
  const packed = new Blob([JSON.stringify(state)])
    .stream()
    .pipeThrough(limit())
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = await bytesOf(packed);
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#${VERSION}:${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function readLink(fragment: string): Promise<State> {
  const [, version, payload = ""] = /^#(\d+):(.*)$/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new LinkError("This link was made by a later release of hiplet.");
  const stored = await unpack(payload).catch((thrown: unknown) => {
    throw thrown instanceof LinkError ? thrown : new LinkError("This link is damaged. It may have been cut short.");
  });
  const fields = Object.entries(RULES).map(([name, accepts]) => {
    if (!accepts(stored[name])) throw new LinkError(`This link is damaged: its ${name} cannot be read.`);
    return [name, stored[name]];
  });
  return Object.fromEntries(fields) as State;
}

async function unpack(payload: string): Promise<Record<string, unknown>> {
  const bytes = Uint8Array.from(atob(payload.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit());
  return { ...JSON.parse(new TextDecoder().decode(await bytesOf(json))) };
}

type Bytes = Uint8Array<ArrayBuffer>;

function limit(): TransformStream<Bytes, Bytes> {
  let left = MAX_MEGABYTES * 2 ** 20;
  return new TransformStream({
    transform(chunk, controller): void {
      if ((left -= chunk.length) < 0) throw new LinkError(`A link holds at most ${MAX_MEGABYTES} MiB.`);
      controller.enqueue(chunk);
    },
  });
}

/** A `Response` would do this, but it replaces the stream's error with its own. */
async function bytesOf(stream: ReadableStream<Bytes>): Promise<Bytes> {
  const chunks: Bytes[] = [];
  await stream.pipeTo(new WritableStream({ write: (chunk) => void chunks.push(chunk) }));
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
