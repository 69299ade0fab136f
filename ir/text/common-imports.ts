/** What to read in place of those of LLVM's intrinsics that the IR lacks, and that mean the same on every back end. */
import { FLOATS, forEach, type Import, type Table, WORDS } from "./dialect.ts";

export function commonImports(): Table<Import> {
  return {
    ...forEach([8, 16, 32, 64], integerImports),
    ...forEach([8, 16], narrowImports),
    ...forEach([32, 64], wordImports),
    ...forEach(FLOATS, floatImports),
    "llvm.bswap.i16": "call i16 @llvm.fshl.i16(i16 %a, i16 %a, i16 8)",
    "llvm.bswap.i32": `call i32 @hiplet.byte.permute(i32 %a, i32 0, i32 ${0x0123})`,
    "llvm.bswap.i64": `%bytes = bitcast i64 %a to <8 x i8>
      %swapped = shufflevector <8 x i8> %bytes, <8 x i8> poison, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>
      bitcast <8 x i8> %swapped to i64`,
    "llvm.expect.i1": "freeze i1 %a",
    "llvm.readcyclecounter": "call i64 @hiplet.clock()",
    "llvm.debugtrap": "call void @hiplet.trap()",
    ...forEach([0, 1, 3, 4, 5], (space) =>
      forEach(WORDS, (T) => ({
        [`llvm.ptrmask.p${space}.${T}`]: `%bits = ptrtoint ptr addrspace(${space}) %a to ${T}
          %masked = and ${T} %bits, %b
          %distance = sub ${T} %masked, %bits
          getelementptr i8, ptr addrspace(${space}) %a, ${T} %distance`,
      })),
    ),
    vprintf: "call i32 @hiplet.printf(ptr %a, ptr %b)",
    malloc: "call ptr @hiplet.malloc(i64 %a)",
    free: "call void @hiplet.free(ptr %a)",
  };
}

function integerImports(bits: number): Table {
  const T = `i${bits}`;
  const withFlag = (lines: string): string => `${lines}
    %half = insertvalue { ${T}, i1 } poison, ${T} %wrapped, 0
    insertvalue { ${T}, i1 } %half, i1 %overflows, 1`;
  const unsignedSum = `%wrapped = add ${T} %a, %b\n%overflows = icmp ult ${T} %wrapped, %a`;
  const unsignedDifference = `%wrapped = sub ${T} %a, %b\n%overflows = icmp ult ${T} %a, %b`;
  const signed = (operator: string, lowers: string): string => `%wrapped = ${operator} ${T} %a, %b
    %shouldFall = icmp ${lowers} ${T} %b, 0
    %fell = icmp slt ${T} %wrapped, %a
    %overflows = xor i1 %shouldFall, %fell`;
  const saturated = (lines: string): string => `${lines}
    %sign = ashr ${T} %wrapped, ${bits - 1}
    %limit = xor ${T} %sign, ${-(2n ** BigInt(bits - 1))}
    select i1 %overflows, ${T} %limit, ${T} %wrapped`;
  const funnel = (first: string, second: string, kept: string, other: string): string => `%by = and ${T} %c, ${bits - 1}
    %rest = xor ${T} %by, ${bits - 1}
    %main = ${first} ${T} ${kept}, %by
    %once = ${second} ${T} ${other}, 1
    %fill = ${second} ${T} %once, %rest
    or ${T} %main, %fill`;
  return {
    [`llvm.expect.${T}`]: `freeze ${T} %a`,
    [`llvm.uadd.with.overflow.${T}`]: withFlag(unsignedSum),
    [`llvm.usub.with.overflow.${T}`]: withFlag(unsignedDifference),
    [`llvm.sadd.with.overflow.${T}`]: withFlag(signed("add", "slt")),
    [`llvm.ssub.with.overflow.${T}`]: withFlag(signed("sub", "sgt")),
    [`llvm.uadd.sat.${T}`]: `${unsignedSum}\nselect i1 %overflows, ${T} -1, ${T} %wrapped`,
    [`llvm.usub.sat.${T}`]: `${unsignedDifference}\nselect i1 %overflows, ${T} 0, ${T} %wrapped`,
    [`llvm.sadd.sat.${T}`]: saturated(signed("add", "slt")),
    [`llvm.ssub.sat.${T}`]: saturated(signed("sub", "sgt")),
    [`llvm.fshl.${T}`]: funnel("shl", "lshr", "%a", "%b"),
    [`llvm.fshr.${T}`]: funnel("lshr", "shl", "%b", "%a"),
    [`llvm.cttz.${T}`]: `%less = add ${T} %a, -1
      %flipped = xor ${T} %a, -1
      %below = and ${T} %less, %flipped
      call ${T} @llvm.ctpop.${T}(${T} %below)`,
    ...forEach(["s", "u"], (sign) =>
      forEach(["i8", "i16", ...WORDS], (R) => ({
        [`llvm.${sign}cmp.${R}.${T}`]: `%less = icmp ${sign}lt ${T} %a, %b
          %differs = icmp ne ${T} %a, %b
          %one = zext i1 %differs to ${R}
          select i1 %less, ${R} -1, ${R} %one`,
      })),
    ),
  };
}

function wordImports(bits: number): Table {
  const T = `i${bits}`;
  const product = (sign: string, expectedHigh: string): string => `%wrapped = mul ${T} %a, %b
    %high = call ${T} @hiplet.${sign}mulhi.${T}(${T} %a, ${T} %b)
    %expected = ${expectedHigh}
    %overflows = icmp ne ${T} %high, %expected
    %half = insertvalue { ${T}, i1 } poison, ${T} %wrapped, 0
    insertvalue { ${T}, i1 } %half, i1 %overflows, 1`;
  return {
    [`llvm.abs.${T}`]: `call ${T} @hiplet.abs.${T}(${T} %a)`,
    [`llvm.ctlz.${T}`]: `call ${T} @hiplet.ctlz.${T}(${T} %a)`,
    [`llvm.umul.with.overflow.${T}`]: product("u", `freeze ${T} 0`),
    [`llvm.smul.with.overflow.${T}`]: product("s", `ashr ${T} %wrapped, ${bits - 1}`),
  };
}

/** The IR's integer intrinsics start at 32 bits. */
function narrowImports(bits: number): Table {
  const T = `i${bits}`;
  const widened = (extend: string, name: string, finish = "freeze i32 %wide"): string => `%x = ${extend} ${T} %a to i32
    %wide = call i32 @hiplet.${name}.i32(i32 %x)
    %finished = ${finish}
    trunc i32 %finished to ${T}`;
  const choose = (predicate: string): string =>
    `%first = icmp ${predicate} ${T} %a, %b\nselect i1 %first, ${T} %a, ${T} %b`;
  return {
    [`llvm.smin.${T}`]: choose("slt"),
    [`llvm.smax.${T}`]: choose("sgt"),
    [`llvm.umin.${T}`]: choose("ult"),
    [`llvm.umax.${T}`]: choose("ugt"),
    [`llvm.abs.${T}`]: widened("sext", "abs"),
    [`llvm.ctpop.${T}`]: widened("zext", "ctpop"),
    [`llvm.ctlz.${T}`]: widened("zext", "ctlz", `sub i32 %wide, ${32 - bits}`),
    [`llvm.bitreverse.${T}`]: widened("zext", "bitreverse", `lshr i32 %wide, ${32 - bits}`),
  };
}

const UNARY_LIBRARY = "sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 round".split(" ");

function floatImports([F, T]: (typeof FLOATS)[number]): Table<Import> {
  const call = (symbol: string, operands = `${T} %a`): string => `call ${T} @${symbol}(${operands})`;
  const both = `${T} %a, ${T} %b`;
  const library = (name: string, operands?: string): string => call(F === "f32" ? `${name}f` : name, operands);
  return {
    [`llvm.fmuladd.${F}`]: `%product = fmul contract ${T} %a, %b\nfadd contract ${T} %product, %c`,
    [`llvm.nearbyint.${F}`]: call(`hiplet.rint.${F}`),
    [`llvm.roundeven.${F}`]: call(`hiplet.rint.${F}`),
    [`llvm.canonicalize.${F}`]: `freeze ${T} %a`,
    [`llvm.minimumnum.${F}`]: call(`hiplet.minnum.${F}`, both),
    [`llvm.maximumnum.${F}`]: call(`hiplet.maxnum.${F}`, both),
    ...forEach(WORDS, (I) =>
      forEach(Object.entries({ s: "", u: ".unsigned" }), ([sign, variant]) => ({
        [`llvm.fpto${sign}i.sat.${I}.${F}`]: `%whole = call ${I} @hiplet.rounded.convert${variant}.zero.${I}.${F}(${T} %a)
          %isNumber = fcmp ord ${T} %a, %a
          select i1 %isNumber, ${I} %whole, ${I} 0`,
      })),
    ),
    [`llvm.is.fpclass.${F}`]: ([, mask]) => (mask === undefined ? undefined : classTest(F, T, mask)),
    ...(F !== "f16" && {
      ...forEach(UNARY_LIBRARY, (name) => ({ [`llvm.${name}.${F}`]: library(name) })),
      [`llvm.pow.${F}`]: library("pow", both),
      [`llvm.atan2.${F}`]: library("atan2", both),
      [`llvm.ldexp.${F}.i32`]: library("ldexp", `${T} %a, i32 %b`),
      [`llvm.powi.${F}.i32`]: `%power = sitofp i32 %b to ${T}\n${library("pow", `${T} %a, ${T} %power`)}`,
      [`frem.${F}`]: library("fmod", both),
    }),
  };
}

/**
 * Each class is a range of bit patterns. The mask has a bit for signalling NaNs, one for quiet ones, then one for
 * each of infinite, normal, denormal and zero among the negative numbers, then the positive in reverse.
 */
function classTest(F: "f16" | "f32" | "f64", T: string, mask: number): string {
  const I = `i${F.slice(1)}`;
  const sign = 1n << BigInt(Number(F.slice(1)) - 1);
  const normal = 1n << { f16: 10n, f32: 23n, f64: 52n }[F];
  const infinity = sign - normal;
  const quiet = infinity + normal / 2n;
  const positive = [
    [0n, 1n],
    [1n, normal],
    [normal, infinity],
    [infinity, infinity + 1n],
  ];
  const negative = positive.map((range) => range.map((bits) => bits + sign)).toReversed();
  const ranges = [[infinity + 1n, quiet], [quiet, sign], ...negative, ...positive];
  const lines = [`%bits = bitcast ${T} %a to ${I}`, `%size = and ${I} %bits, ${sign - 1n}`];
  let found = "false";
  for (const [bit, [start, end]] of ranges.entries()) {
    if (!(mask & (1 << bit))) continue;
    lines.push(
      `%past${bit} = sub ${I} ${bit < 2 ? "%size" : "%bits"}, ${start}`,
      `%in${bit} = icmp ult ${I} %past${bit}, ${end - start}`,
      `%any${bit} = or i1 ${found}, %in${bit}`,
    );
    found = `%any${bit}`;
  }
  return [...lines, `freeze i1 ${found}`].join("\n");
}
