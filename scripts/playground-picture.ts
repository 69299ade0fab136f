/** `npm run playground-picture`: docs/playground.png, of the page as it opens. It looks best with the fonts Inter and JetBrains Mono. */
import { join } from "node:path";
import { ROOT } from "./bundle.ts";
import { launchChromium, startPlayground } from "./playground-browser.ts";

const browser = await launchChromium();
const { server, address } = await startPlayground(join(ROOT, "dist"));
try {
  const page = await browser.newPage({ viewport: { width: 1520, height: 820 } });
  await page.goto(address);
  await page.locator('[data-phase="done"]').waitFor();
  await page.locator(".source .cm-line", { hasText: "b.count" }).hover();
  await page.locator(".listing .pointed").first().waitFor();
  await page.screenshot({ path: join(ROOT, "docs/playground.png"), animations: "disabled" });
} finally {
  server.kill();
  await browser.close();
}
