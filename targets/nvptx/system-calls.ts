/** The functions that the driver provides, as NVIDIA's guide to PTX interoperability declares them. */
export const SYSTEM_CALLS = {
  vprintf: "(.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments)",
  __assertfail:
    "__assertfail(.param .b64 message, .param .b64 file, .param .b32 line, .param .b64 function, .param .b64 width)",
  malloc: "(.param .b64 pointer) malloc(.param .b64 size)",
  free: "free(.param .b64 pointer)",
} as const;

export type SystemCall = keyof typeof SYSTEM_CALLS;
