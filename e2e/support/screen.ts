import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 375, height: 740 };

const LOOKS = [
  { look: "dark", colorScheme: "dark", viewport: DESKTOP },
  { look: "phone", colorScheme: "light", viewport: PHONE },
  { look: "light", colorScheme: "light", viewport: DESKTOP },
] as const;

/**
 * Checks what the page shows now, in light, in dark and at phone width: axe finds nothing serious, and nothing
 * scrolls sideways. With SCREENSHOTS set to a folder, it also saves NAME-light.png and the other two there.
 */
export async function checkScreen(page: Page, name: string): Promise<void> {
  await expect(page).toHaveTitle(/./);
  for (const { look, colorScheme, viewport } of LOOKS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (process.env.SCREENSHOTS) {
      const path = join(process.env.SCREENSHOTS, `${name}-${look}.png`);
      await page.screenshot({ path, fullPage: true, caret: "initial" });
    }

    expect(await settledViolations(page), `axe on ${name}, ${look}`).toEqual([]);
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
    await expect.poll(overflow, `sideways scroll on ${name}, ${look}`).toBeLessThanOrEqual(0);
  }
}

/** A page can be without its title for a moment after a navigation. One that stays so still fails. */
async function settledViolations(page: Page): Promise<string[]> {
  const violations = await seriousViolations(page);
  if (!violations.some((violation) => violation.startsWith("document-title"))) return violations;
  await expect(page).toHaveTitle(/./);
  return seriousViolations(page);
}

async function seriousViolations(page: Page): Promise<string[]> {
  // The console has no frames, and this mode spares axe a second page for each run.
  const { violations } = await new AxeBuilder({ page })
    .options({ resultTypes: ["violations"] })
    .setLegacyMode()
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
}
