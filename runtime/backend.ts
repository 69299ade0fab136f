/** The little that the launch API needs from the CPU machine or from a GPU's driver. */
import type { KernelSignature } from "../support/signature.ts";
import type { Shape } from "./shape.ts";

export interface Backend {
  /** Zeroed, and aligned to 256 bytes. `name` is for messages. */
  allocate(bytes: number, name: string): bigint;
  free(address: bigint): void;
  /** Both copies come after every earlier launch. */
  write(address: bigint, source: Uint8Array): void;
  read(address: bigint, destination: Uint8Array): void;
  synchronize(): void;
  /** The milliseconds that the launches made by `action` take. */
  time(action: () => void): number;
  dispose(): void;
}

export interface LoadedCode {
  /** Whether it calls `placeLocalArguments`. */
  readonly takesLocalPointers?: boolean;
  addressOf(symbol: string): bigint | undefined;
  /** May return before the kernel has run. */
  launch(kernel: KernelSignature, shape: Shape, parameters: Uint8Array): void;
  dispose(): void;
}
