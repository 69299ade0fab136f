import { expect } from "vitest";
import { PRINTF_SUPPORT } from "../../targets/amdgcn/llvm-printf.ts";
import { runTool, testWith } from "../support/tools.ts";

/** In place of ROCm's library: prints each message's part. */
const RECORDER = String.raw`
  declare i32 @printf(ptr, ...)
  @string = constant [10 x i8] c"%ld '%s'\0A\00"
  @numbers = constant [11 x i8] c"%d %lx %d\0A\00"
  define i64 @__ockl_printf_begin(i64) { ret i64 0 }
  define i64 @__ockl_printf_append_string_n(i64, ptr %text, i64 %length, i32) {
    call i32 (ptr, ...) @printf(ptr @string, i64 %length, ptr %text)
    ret i64 0
  }
  define i64 @__ockl_printf_append_args(i64, i32 %count, i64 %first, i64, i64, i64, i64, i64, i64, i32 %isLast) {
    call i32 (ptr, ...) @printf(ptr @numbers, i32 %count, i64 %first, i32 %isLast)
    ret i64 0
  }`;

testWith("lli-22")("printf on AMD sends each argument at its own width", () => {
  const format = "%c 100%% %-*.2f, %s and %llu %hx";
  const program = `${RECORDER}
    ${PRINTF_SUPPORT["hiplet.print"]}
    ${PRINTF_SUPPORT["hiplet.print.string"]}
    attributes #0 = { nounwind }
    @format = constant [${format.length + 1} x i8] c"${format}\\00"
    @word = constant [3 x i8] c"hi\\00"
    @arguments = constant { i32, i32, double, ptr, i64, i32 } { i32 65, i32 8, double 1.0, ptr @word, i64 -1, i32 255 }
    define i32 @main() {
      %status = call i32 @hiplet.print(ptr @format, ptr @arguments)
      ret i32 %status
    }`;
  expect(runTool("lli-22", [], program).trimEnd().split("\n")).toEqual([
    `${format.length + 1} '${format}'`,
    "1 41 0",
    "1 8 0",
    "1 3ff0000000000000 0",
    "3 'hi'",
    "1 ffffffffffffffff 0",
    "1 ff 0",
    "0 0 1",
  ]);
});
