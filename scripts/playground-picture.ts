/** `npm run playground-picture`: docs/playground.png, of the first sample. It looks best with the fonts Inter and JetBrains Mono. */
import { join } from "node:path";
import { ROOT } from "./bundle.ts";
import { launchChromium, startPlayground } from "./playground-browser.ts";

const browser = await launchChromium();
const { server, address } = await startPlayground(join(ROOT, "dist"));
try {
  const page = await browser.newPage({ viewport: { width: 1560, height: 840 } });
  await page.goto(address);
  await page.locator('[data-phase="done"]').waitFor();
  await page.locator(".source .cm-line", { hasText: "*middle < key" }).click();
  await page.locator(".listing .pointed").first().waitFor();
  await page.screenshot({ path: join(ROOT, "docs/playground.png"), animations: "disabled" });
} finally {
  server.kill();
  await browser.close();
}
