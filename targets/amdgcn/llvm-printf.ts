/**
 * `printf` over ROCm's device library. The IR gives a format and a buffer of arguments; the library wants the format,
 * then each argument in a message of its own. So this walks the format to learn how wide each argument is.
 */
import type { Table } from "../../ir/text/dialect.ts";

const cases = (letters: string, label: string): string =>
  [...letters].map((letter) => `i8 ${letter.charCodeAt(0)}, label %${label}`).join(" ");

const appendNumber = (value: string, isLast: number): string =>
  `call i64 @__ockl_printf_append_args(i64 %message, i32 ${1 - isLast}, i64 ${value}, ${"i64 0, ".repeat(6)}i32 ${isLast})`;

export const PRINTF_SUPPORT: Table = {
  "hiplet.print": `define internal i32 @hiplet.print(ptr %format, ptr %buffer) #0 {
    entry:
      %begun = call i64 @__ockl_printf_begin(i64 0)
      %headed = call i64 @hiplet.print.string(i64 %begun, ptr %format)
      br label %next
    next:
      %message = phi i64 [ %headed, %entry ], [ %message, %same ], [ %sent, %took ]
      %at = phi ptr [ %format, %entry ], [ %after, %same ], [ %after, %took ]
      %used = phi i64 [ 0, %entry ], [ %used, %same ], [ %nowUsed, %took ]
      ; 0 in plain text, or else the size of an integer argument.
      %size = phi i64 [ 0, %entry ], [ %nextSize, %same ], [ %sizeAfter, %took ]
      %letter = load i8, ptr %at
      %after = getelementptr i8, ptr %at, i64 1
      %ended = icmp eq i8 %letter, 0
      br i1 %ended, label %done, label %look
    look:
      %isPercent = icmp eq i8 %letter, 37
      %opened = select i1 %isPercent, i64 4, i64 0
      %inText = icmp eq i64 %size, 0
      br i1 %inText, label %same, label %directive
    directive:
      switch i8 %letter, label %same [
        ${cases("%", "closed")} ${cases("ljzt", "long")} ${cases("*", "star")}
        ${cases("diouxXc", "take")}
        ${cases("aAeEfFgGps", "wide")}
      ]
    closed:
      br label %same
    long:
      br label %same
    same:
      %nextSize = phi i64 [ %opened, %look ], [ %size, %directive ], [ 0, %closed ], [ 8, %long ]
      br label %next
    star:
      br label %load
    take:
      br label %load
    wide:
      br label %load
    load:
      %bytes = phi i64 [ 4, %star ], [ %size, %take ], [ 8, %wide ]
      %sizeAfter = phi i64 [ %size, %star ], [ 0, %take ], [ 0, %wide ]
      %misplaced = urem i64 %used, %bytes
      %start = add i64 %used, %misplaced
      %nowUsed = add i64 %start, %bytes
      %slot = getelementptr i8, ptr %buffer, i64 %start
      %isShort = icmp eq i64 %bytes, 4
      br i1 %isShort, label %four, label %eight
    four:
      %word = load i32, ptr %slot
      %extended = zext i32 %word to i64
      br label %number
    eight:
      %bits = load i64, ptr %slot
      %isString = icmp eq i8 %letter, 115
      br i1 %isString, label %string, label %number
    string:
      %text = inttoptr i64 %bits to ptr
      %withString = call i64 @hiplet.print.string(i64 %message, ptr %text)
      br label %took
    number:
      %value = phi i64 [ %extended, %four ], [ %bits, %eight ]
      %withNumber = ${appendNumber("%value", 0)}
      br label %took
    took:
      %sent = phi i64 [ %withString, %string ], [ %withNumber, %number ]
      br label %next
    done:
      %status = ${appendNumber("0", 1)}
      %result = trunc i64 %status to i32
      ret i32 %result
    }`,
  "hiplet.print.string": `define internal i64 @hiplet.print.string(i64 %message, ptr %text) #0 {
    entry:
      %isNull = icmp eq ptr %text, null
      br i1 %isNull, label %send, label %measure
    measure:
      %index = phi i64 [ 0, %entry ], [ %count, %measure ]
      %at = getelementptr i8, ptr %text, i64 %index
      %letter = load i8, ptr %at
      %count = add i64 %index, 1
      %ended = icmp eq i8 %letter, 0
      br i1 %ended, label %send, label %measure
    send:
      %length = phi i64 [ 0, %entry ], [ %count, %measure ]
      %result = call i64 @__ockl_printf_append_string_n(i64 %message, ptr %text, i64 %length, i32 0)
      ret i64 %result
    }`,
  __ockl_printf_begin: "declare i64 @__ockl_printf_begin(i64)",
  __ockl_printf_append_string_n: "declare i64 @__ockl_printf_append_string_n(i64, ptr, i64, i32)",
  __ockl_printf_append_args: `declare i64 @__ockl_printf_append_args(i64, i32, ${"i64, ".repeat(7)}i32)`,
};
