/** OpenCL C is read as C++ with address spaces. Only its scalar part is, and here the rest is refused by name. */
import type { Diagnostics } from "../support/diagnostics.ts";
import type { Token } from "./token.ts";

const UNSUPPORTED: [RegExp, string][] = [
  [/^(u?(char|short|int|long)|float|double|half)(2|3|4|8|16)$|^v(load|store)a?(_half)?\d*(_rt[ezpn])?$/, "vectors"],
  [/^(image[123]d\w*_t|sampler_t|(read|write)_image\w+|(__)?(read_only|write_only|read_write))$/, "images"],
  [/^(pipe|reserve_id_t|(read|write)_pipe)$/, "pipes"],
  [/^(event_t|async_work_group_\w+|wait_group_events)$/, "asynchronous copies"],
  [/^(queue_t|ndrange_t|clk_event_t|enqueue_kernel)$/, "device-side launches"],
  [/^(work|sub)_group_(all|any|broadcast|reduce_\w+|scan_\w+)$/, "group functions"],
  [/^atomic_(u?int|u?long|float|double|flag)$/, "C11 atomics"],
];

export function refuseUnsupportedOpenCl(tokens: readonly Token[], diagnostics: Diagnostics): void {
  for (const { kind, text, position } of tokens) {
    const feature = kind === "identifier" && UNSUPPORTED.find(([pattern]) => pattern.test(text))?.[1];
    if (feature)
      diagnostics.report(
        "error",
        position,
        `'${text}' is not supported: hiplet takes scalar OpenCL C, without ${feature}`,
      );
  }
  diagnostics.throwIfFailed();
}
