/** What `__has_attribute(x)` and its kin answer in an `#if`. */
import type { Token } from "../token.ts";
import { spell } from "./macro.ts";

function oneOf(names: string): (operand: Token[]) => number {
  return (operand) => Number(names.split(/\s+/).includes(spell(operand).replace(/^__(\w+)__$/, "$1")));
}

const STANDARD_ATTRIBUTES = new Map([
  ["deprecated", 201309],
  ["fallthrough", 201603],
  ["maybe_unused", 201603],
  ["nodiscard", 201603],
  ["noreturn", 200809],
]);

const hasLanguageFeature = oneOf(`cxx_alias_templates cxx_alignas cxx_alignof cxx_attributes cxx_auto_type cxx_constexpr
  cxx_decltype cxx_lambdas cxx_noexcept cxx_nullptr cxx_range_for cxx_relaxed_constexpr cxx_rvalue_references
  cxx_static_assert cxx_strong_enums cxx_variable_templates cxx_variadic_templates`);

const hasAttribute = oneOf(
  "aligned always_inline const deprecated fallthrough noinline noreturn packed pure unused used",
);

function gnuAttribute([vendor, _colons, ...name]: Token[]): number {
  return vendor?.text === "gnu" ? hasAttribute(name) : 0;
}

export const FEATURE_QUERIES = new Map<string, (operand: Token[]) => number>([
  ["__has_attribute", hasAttribute],
  [
    "__has_builtin",
    oneOf("__builtin_assume __builtin_expect __builtin_memcpy __builtin_offsetof __builtin_unreachable"),
  ],
  ["__has_cpp_attribute", (operand) => STANDARD_ATTRIBUTES.get(spell(operand)) ?? gnuAttribute(operand)],
  ["__has_feature", hasLanguageFeature],
  ["__has_extension", hasLanguageFeature],
  ["__has_declspec_attribute", () => 0],
  ["__has_warning", () => 0],
]);
