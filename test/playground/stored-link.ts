/** A link as it was stored in version 1 of the format, and what it holds. Neither may ever change. */
export const STORED_LINK =
  "#1:eJxd0EFOwzAQBdCrWH8FyFCokBCmVGLJoidoqsiNp45Vx45sJ7SNsuEWrHoLLtALcQSUwKLqcmak90e_Q_RNKAgCkwmbrec6nL5PR5pN1nP2c_z6zFyea-vX0uY5a71RzFt1ZVy6YfU161i9TGUgqd7V7m63Yq_s6YX1mQOHlU43Ug900SgJDhmKEgJ6s3t-nIKDKpMgYG1bgcPXyVTmQBAPHBsZ00KmEiKFhjhiCjKRNhQhlh0KT39PO-8I47kp0lvQcUjz9X5MC3I_zBVVPowbpQLFuJA1BOpgWpno9kDBo-dn5loWW3LqklUmUJHO4VjKQOoS1uQomOIfXnFEowjinqM19DEkyxgpjjzVENOhqsaN1XQsw5aCI5tBsAzeqgysR_8LR4COiA";

export const STORED_STATE = {
  source: "// <b>größe</b> 🙂\n__global__ void old(int* p) { p[threadIdx.x] = 7; }\n",
  language: "cuda",
  arch: "gfx942",
  emit: "llvm",
  optimize: 1,
  fastMath: true,
  strategies: [
    { coerce: "none", structArgs: "copy", arrays: "memory", addressMap: "private-zero" },
    { coerce: "backend", structArgs: "direct", arrays: "shared", addressMap: "generic-zero" },
  ],
  side: 0,
  view: "passes",
  step: 2,
  launch: '{ "kernel": "old" }',
};
