/** The built playground in Chromium, for its tests and its picture. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

export function launchChromium(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "chromium"))
    .find(existsSync);
  if (!executablePath) throw new Error("chromium is not on the path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-lcd-text"] });
}

/** Starts `hiplet playground` from the package in `folder`, on a free port. The caller kills the server. */
export async function startPlayground(folder: string): Promise<{ server: ChildProcess; address: string }> {
  const args = [join(folder, "hiplet.cjs"), "playground", "--port", "0"];
  const server = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  const [printed] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  const address = /http:\S+/.exec(String(printed))?.[0];
  if (!address) throw new Error("the playground did not start");
  return { server, address };
}
