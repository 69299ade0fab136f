import { deflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readLink, writeLink } from "../../playground/link.ts";
import { STORED_LINK, STORED_STATE } from "./stored-link.ts";

const linkTo = (value: unknown) => `#1:${deflateSync(JSON.stringify(value)).toString("base64url")}`;

test("a stored link opens whole", async () => {
  expect(await readLink(STORED_LINK)).toEqual(STORED_STATE);
});

test("any text comes back as it was, from a link of harmless characters", async () => {
  const text = fc.string({ unit: fc.nat(0xffff).map((code) => String.fromCharCode(code)) });
  const property = fc.asyncProperty(text, text, async (source, launch) => {
    const state = { ...STORED_STATE, source, launch };
    const link = await writeLink(state);
    expect(link).toMatch(/^#1:[\w-]+$/);
    expect(await readLink(link)).toEqual(state);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test.each([
  ["cut short", STORED_LINK.slice(0, -9), "may have been cut short"],
  ["with a changed character", STORED_LINK.replace(/(?<=^.{99})./, "0"), "damaged"],
  ["of something else", "#heading", "damaged"],
  ["of no state", linkTo(null), "its source cannot be read"],
  ["with an unknown chip", linkTo({ ...STORED_STATE, arch: "sm_1" }), "its arch cannot be read"],
  ["with missing strategies", linkTo({ ...STORED_STATE, strategies: [{}, null] }), "its strategies cannot be read"],
  ["from a later release", STORED_LINK.replace("#1", "#2"), "a later release"],
  ["that unpacks to too much", linkTo({ ...STORED_STATE, source: " ".repeat(5e6) }), "at most 4 MiB"],
])("a link %s is refused", async (_, link, message) => {
  await expect(readLink(link)).rejects.toThrow(message);
});

test("no link is written that could not be read", async () => {
  await expect(writeLink({ ...STORED_STATE, source: " ".repeat(5e6) })).rejects.toThrow("at most 4 MiB");
});
