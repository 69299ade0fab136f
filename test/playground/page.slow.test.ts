/** The built page in Chromium. The tests share one browser, and most of them one page. */
import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import sirv from "sirv";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { readLink, writeLink } from "../../playground/link.ts";
import { bundle, ROOT } from "../../scripts/bundle.ts";
import { writeLicences } from "../../scripts/licences.ts";
import { bundlePlayground } from "../../scripts/playground.ts";
import { launchChromium, startPlayground } from "../../scripts/playground-browser.ts";
import { hasTool, scratchFolder } from "../support/tools.ts";
import { STORED_LINK, STORED_STATE } from "./stored-link.ts";

const KERNEL = `__global__ void k(int* data, int n) {
  __shared__ int tile[32];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[31 - threadIdx.x] * 0 + n + tile[0] / 99;
}`;

let folder: string, server: ChildProcess, address: string, browser: Browser, page: Page;
let requests: string[] = [];
let complaints: string[] = [];

const eventually = <T>(read: () => Promise<T> | T) => expect.poll(read, { timeout: 30_000, interval: 20 });
const texts = (selector: string) => page.locator(selector).allTextContents();
const textOf = async (label: string) =>
  (await page.getByRole("textbox", { name: label, exact: true }).locator(".cm-line").allTextContents()).join("\n");
const compiled = () => page.locator('[data-phase="done"]').waitFor();
const pick = (name: string) => page.getByRole("radio", { name, exact: true }).check();
const select = (name: string, value: string) =>
  page.getByRole("combobox", { name, exact: true }).last().selectOption(value);
const press = (name: string) => page.getByRole("button", { name }).click();
const sourceLine = (number: number) => page.locator(".source .cm-line").nth(number - 1);
const figure = (name: string) => page.getByRole("figure", { name }).locator("output").allTextContents();
const hiplet = (...args: string[]) =>
  spawnSync(process.execPath, [join(folder, "hiplet.cjs"), ...args], { encoding: "utf8" });

function goTo(fragment: string) {
  return page.evaluate((fragment) => {
    // So that the same link opens again.
    if (location.hash === fragment) history.replaceState(null, "", "#");
    location.hash = fragment;
  }, fragment);
}

async function fill(label: string, text: string) {
  await page.getByRole("textbox", { name: label, exact: true }).press("Control+a");
  await page.keyboard.insertText(text);
}

/** Puts the page in a known state, by a link. */
async function show(source: string, changes = {}) {
  const b = { coerce: "frontend", structArgs: "split", arrays: "auto", addressMap: "generic-zero" };
  const settings = { language: "cuda", arch: "sm_90", emit: "asm", optimize: 2, fastMath: false, view: "output" };
  const strategies = [{ ...b, coerce: "none" }, b];
  const link = await writeLink({ ...settings, source, strategies, side: 1, step: 0, launch: null, ...changes });
  await opening(() => goTo(link));
}

const openSample = (title: string) => opening(() => select("Sample", title));

/** Waits until what `action` opens has replaced the panes, and has compiled. */
async function opening(action: () => Promise<unknown>) {
  const old = await page.locator("main").elementHandle();
  await action();
  await old.waitForElementState("hidden");
  await compiled();
}

describe.skipIf(!process.env.CI && !hasTool("chromium"))("the playground", () => {
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "hiplet-"));
    writeLicences(folder, [bundle(folder), ...(await bundlePlayground(folder))]);
    [{ server, address }, browser] = await Promise.all([startPlayground(folder), launchChromium()]);
    const context = await browser.newContext({
      viewport: { width: 1600, height: 1200 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.on("request", (request) => requests.push(request.url()));
    context.on("weberror", (error) => complaints.push(error.error().stack!));
    context.on("console", (message) => complaints.push(message.text()));
    page = await context.newPage();
  });

  afterEach(() => {
    const [made, heard] = [requests, complaints];
    [requests, complaints] = [[], []];
    expect(heard).toEqual([]);
    expect(made.filter((url) => !url.startsWith(address))).toEqual([]);
  });

  afterAll(async () => {
    server?.kill();
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  test("is served on loopback, and opens on a sample that is compiled", async () => {
    expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
    await page.goto(address);
    await compiled();
    expect(await textOf("Source")).toBe(readFileSync(join(ROOT, "samples/struct-parameter.hip"), "utf8"));
    expect(await textOf("Output A")).toContain("st.local");
    expect(await textOf("Output B")).not.toContain("st.local");
    expect(await texts(".source .cm-lintRange-info")).toEqual(["b"]);
    expect(await texts(".problems li")).toEqual([expect.stringContaining("every thread copies 244 bytes")]);
    expect(requests).toContain(`${address}compiler.js`);
  });

  test("serves nothing else of the package, and says when its port is taken", async () => {
    expect((await fetch(`${address}hiplet.cjs`)).status).toBe(404);
    const { status, stderr } = hiplet("playground", "--port", new URL(address).port);
    expect([status, stderr]).toEqual([1, expect.stringContaining("address already in use")]);
  });

  test("the output can be copied whole", async () => {
    await show(KERNEL);
    await press("Copy code");
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(
      /^\/\/ Gen[^]*\.entry[^]*\}\n$/,
    );
  });

  test.each([
    ["Searching a struct in place", "Private bytes"],
    ["Arrays without bank conflicts", "Bank conflicts"],
    ["Helpers cloned for each space", "Generic accesses"],
    ["Who makes pointers global", "Casts"],
    ["Structs without a copy", "Private bytes"],
    ["Indirect kernel arguments", "Private bytes"],
    ["Private arrays", "Private bytes"],
  ])("in the sample '%s', only A has %s, and it runs", async (title, name) => {
    await openSample(title);
    expect(await figure(name)).toEqual([expect.stringMatching(/^[1-9]/), "0"]);
    expect(
      await page
        .getByRole("figure", { name })
        .locator(".track span")
        .evaluateAll((bars) => bars.map((bar) => bar.style.width)),
    ).toEqual(["100%", "0%"]);
    await pick("Run");
    await press("Run on the CPU");
    await page.getByText("No faults").waitFor();
  });

  test("the address map changes the IR, and not the machine code", async () => {
    await openSample("The default address space");
    await eventually(() => texts(".added")).toContainEqual(expect.stringMatching(/alloca.*addrspace\(5\)/));
    await pick("AMDGCN");
    await page.getByText("A and B give the same code.").waitFor();
  });

  test("the output follows the typing and the settings", async () => {
    await show(KERNEL);
    await fill("Source", "__global__ void typed(int* p) { *p = 0; }");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.type("p[1] = 4321;");
    await eventually(() => textOf("Output")).toMatch(/\.entry _Z5typed[^]*4321/);
    await select("Chip", "gfx942");
    await eventually(() => textOf("Output")).toContain("global_store");
    await pick("IR");
    await eventually(() => textOf("Output")).toMatch(/define amdgpu_kernel[^]*4321/);
    await select("Optimisation", "0");
    await eventually(() => textOf("Output")).toContain("alloca");
  });

  test("an error stands in place, and its entry leads there", async () => {
    await show(KERNEL);
    await fill("Source", KERNEL.replace("+ n", "+ missing"));
    await eventually(() => texts(".cm-lintRange-error")).toEqual(["missing"]);
    expect(await textOf("Output")).toContain(".entry");
    await page.locator(".problems button").first().click();
    await eventually(() => page.evaluate(() => document.activeElement!.ariaLabel)).toBe("Source");
    await page.keyboard.press("Control+Delete");
    await page.keyboard.type("n");
    await compiled();
    expect(await texts(".cm-lintRange-error, .problems li")).toEqual([]);
  });

  test.each([{}, { arch: "gfx1100" }, { emit: "llvm" }])(
    "lines mark each other, and accesses have their space's colour: %o",
    async (changes) => {
      await show(KERNEL, changes);
      await sourceLine(3).hover();
      const marked = () =>
        page
          .locator(".listing .pointed .access")
          .evaluateAll((all) => all.map((each) => [each.dataset.space, getComputedStyle(each).color]));
      await eventually(marked).toEqual(
        expect.arrayContaining([
          ["global", "rgb(28, 98, 214)"],
          ["shared", "rgb(4, 121, 109)"],
        ]),
      );
      await page.locator('.listing [data-space="global"]').last().hover();
      await eventually(() => texts(".source .pointed")).toEqual([KERNEL.split("\n")[4]]);
    },
  );

  test("the cursor scrolls the output to its line, where a new compile leaves it", async () => {
    const barriers = "#pragma unroll\nfor (int i = 0; i < 90; i++) __syncthreads();";
    await show(`__global__ void k(volatile int* p) {\n${barriers}\n*p = 4321;\n${barriers}\n}`);
    const scrolled = () => page.locator(".listing .cm-scroller").evaluate(({ scrollTop }) => scrollTop);
    await page.locator(".source").getByText("4321").click();
    await eventually(() => texts(".listing .pointed")).toContainEqual(expect.stringContaining("4321"));
    const place = await scrolled();
    expect(place).toBeGreaterThan(0);
    await page.keyboard.press("End");
    await page.keyboard.insertText(" *p = 8765;");
    await eventually(() => textOf("Output")).toContain("8765");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await scrolled()).toBe(place);
  });

  test("the comparison follows the strategies", async () => {
    await show(KERNEL, { view: "compare" });
    expect(await texts(".removed .access")).toEqual(["ld.u32", "st.u32"]);
    expect(await texts(".added .access")).toEqual(["ld.global.u32", "st.global.u32"]);
    expect(await texts(".verdict")).toEqual([expect.stringMatching(/^A has 2 generic accesses/)]);
    await select("coerce", "none");
    await eventually(() => figure("Generic accesses")).toEqual(["2", "2"]);
  });

  test("the arrow keys step through the passes, and each shows its change", async () => {
    await show(KERNEL, { view: "passes" });
    expect(await texts(".removed, .added")).toEqual([]);
    await page.getByRole("radio", { name: "codegen" }).press("ArrowDown");
    await eventually(() => texts(".removed")).toContainEqual(expect.stringContaining("alloca"));
    await page
      .getByRole("radio", { name: /^infer-/ })
      .first()
      .check();
    await eventually(() => texts('.removed [data-space="generic"]')).toEqual(["load", "store"]);
    expect(await texts('.added [data-space="global"]')).toEqual(["load", "store"]);
  });

  test("a kernel of one's own runs from its signature, and from an edited launch", async () => {
    await openSample("Tiled matrix product");
    await pick("Run");
    await compiled();
    await fill("Source", KERNEL.replace("__syncthreads();", '__syncthreads(); if (!threadIdx.x) printf("n=%d", n);'));
    await page.keyboard.press("Control+Enter");
    await eventually(() => textOf("Launch")).toContain('"args": ["data", 32]');
    await eventually(() => texts(".result pre")).toEqual(["n=32"]);
    await fill("Launch", (await textOf("Launch")).replace('"data", 32', '"data", 77'));
    await press("Run on the CPU");
    await eventually(() => texts("td.changed")).toEqual(Array(32).fill("77"));
    await fill("Launch", '{ "kernel": "k", "grid": 1, "block": 1, "args": [null] }');
    await press("Run on the CPU");
    await eventually(() => texts(".result .problems li")).toEqual([expect.stringContaining("args")]);
  });

  test("a fault is marked at its line", async () => {
    await show(KERNEL.replace("__syncthreads();", ""), { view: "run" });
    await press("Run on the CPU");
    await eventually(() => texts(".result .problems li")).toContainEqual(
      expect.stringMatching(/^errorrace: .*line [35]$/),
    );
    const [entry] = await texts(".result .problems small");
    expect(await texts(".source .cm-line:has(.cm-lintRange-error)")).toEqual([
      KERNEL.split("\n")[Number(entry.at(-1)) - 1],
    ]);
  });

  test("an endless run leaves the page alive, and can be stopped", async () => {
    const launch =
      '{ "kernel": "k", "grid": 1000000, "block": 1024, "args": ["x"], "buffers": { "x": { "type": "i32", "length": 1 } } }';
    await show("__global__ void k(int* x) { atomicAdd(x, 1); }", { view: "run", launch });
    await press("Run on the CPU");
    await page.getByText(/^Running: .* of 1,000,000 blocks/).waitFor();
    await pick("Output");
    await eventually(() => textOf("Output")).toContain(".entry");
    await pick("Run");
    await press("Stop");
    await page.getByText(/^Stopped: /).waitFor();
    await eventually(() => page.workers().length).toBe(1);
  });

  test("a long compile can be stopped, or typed over", async () => {
    const slow = `constexpr int spin(int n) { for (int i = 0; i < 100000; i++) n = n * 7 % 1001 + 1; return n; }
template <int N> __device__ int sum() { constexpr int own = spin(N); if constexpr (N > 9999) return own; else return own + sum<2 * N>() + sum<2 * N + 1>(); }
__global__ void slow(int* p) { *p = sum<1>(); }`;
    await show(KERNEL);
    await fill("Source", slow);
    await press("Stop");
    await page.getByText("Stopped.").waitFor();
    await page.getByRole("textbox", { name: "Source" }).press("Space");
    await page.getByRole("button", { name: "Stop" }).waitFor();
    await fill("Source", "__global__ void quick() {}");
    await eventually(() => textOf("Output")).toContain("quick");
  });

  test("a stored link opens whole, and a copied one holds every change", async () => {
    await opening(() => goTo(STORED_LINK));
    expect(await textOf("Source")).toBe(STORED_STATE.source);
    await select("Chip", "sm_80");
    await press("Copy link");
    await page.getByText("Copied").waitFor();
    const link = new URL(await page.evaluate(() => navigator.clipboard.readText()));
    expect(await readLink(link.hash)).toEqual({ ...STORED_STATE, arch: "sm_80" });
  });

  test("neither a damaged link nor a sample loses the text", async () => {
    await show(KERNEL);
    const damaged = STORED_LINK.slice(0, -9);
    await opening(() => goTo(damaged));
    await eventually(() => texts('[role="alert"]')).toEqual([expect.stringContaining("damaged")]);
    expect([await textOf("Source"), new URL(page.url()).hash]).toEqual([KERNEL, damaged]);
    await fill("Source", "// mine");
    await openSample("Private arrays");
    await eventually(async () => (await readLink(new URL(page.url()).hash).catch(() => {}))?.source).toContain("top8");
    await page.goBack();
    await eventually(() => textOf("Source")).toBe("// mine");
    await page.goBack();
    expect(new URL(page.url()).hash).toBe(damaged);
  });

  test("markup in the source, in names, in diagnostics and in what is printed stays text", async () => {
    const markup = "<img id=odd src=odd.png></script><b id=odd>";
    const source = `#warning ${markup}
struct img; template <class T> __global__ void k(int* p) { asm("// ${markup}"); printf("${markup}"); *p = 1; }
template __global__ void k<img>(int*); __global__ void other() {}`;
    const launch = JSON.stringify({
      kernel: "k<img>",
      grid: 1,
      block: 1,
      args: [markup],
      buffers: { [markup]: { type: "i32", length: 1 } },
    });
    const isText = async (selector: string, text = markup) => {
      await eventually(() => texts(selector)).toContainEqual(expect.stringContaining(text));
      expect(await page.locator("#odd, main img").count()).toBe(0);
    };
    await show(source, { launch });
    await isText(".listing .cm-line");
    await isText(".problems li");
    await page.locator(".cm-lintRange-warning").first().hover();
    await isText(".cm-tooltip");
    await pick("Compare");
    await isText(".verdict option", "k<img>");
    await pick("Run");
    await press("Run on the CPU");
    await isText(".result pre");
    await isText(".result summary");
  });

  test("the policy lets the page reach nothing", async () => {
    expect(
      await page.evaluate(() =>
        fetch("icon.svg").then(
          () => "fetched",
          () => "refused",
        ),
      ),
    ).toBe("refused");
    await eventually(() => complaints.join()).toContain("Content Security Policy");
    complaints = [];
  });

  test("every view fits a phone", async () => {
    await page.setViewportSize({ width: 390, height: 844 });
    await show(KERNEL, { arch: "gfx1100" });
    for (const view of ["Compare", "Passes", "Run", "Output"]) {
      await pick(view);
      await compiled();
      const cutOff = await page
        .locator("button, select, .editor, footer")
        .evaluateAll((all) => all.filter((each) => each.getBoundingClientRect().right > innerWidth).length);
      expect(cutOff, view).toBe(0);
    }
  });

  test("its files work from any static host, under any path", async () => {
    const site = scratchFolder();
    expect(hiplet("playground", "--copy-to", join(site, "tools/hiplet")).status).toBe(0);
    expect(readFileSync(join(site, "tools/hiplet/THIRD-PARTY-LICENSES.txt"), "utf8")).toContain("@codemirror/view");
    const host = createServer(sirv(site)).listen(0, "127.0.0.1");
    onTestFinished(() => void host.close());
    await once(host, "listening");
    await page.goto("about:blank");
    requests = [];
    address = `http://127.0.0.1:${host.address().port}/tools/hiplet/`;
    await page.goto(address);
    await pick("Run");
    await press("Run on the CPU");
    await page.getByText("No faults").waitFor();
  });
});
