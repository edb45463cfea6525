import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { THOROUGH } from "@/test/thorough";
import { seriousViolations } from "./axe";

const DESKTOP = { width: 1280, height: 800 };
const PHONE = { width: 375, height: 740 };

/** A theme changes nothing but colours. */
const COLOUR_RULES = ["color-contrast", "link-in-text-block"];

const LOOKS = [
  { look: "dark", colorScheme: "dark", viewport: DESKTOP, rules: COLOUR_RULES },
  { look: "phone", colorScheme: "light", viewport: PHONE, rules: undefined },
  { look: "light", colorScheme: "light", viewport: DESKTOP, rules: undefined },
] as const;

/**
 * Checks what the page shows now, in light, in dark and at phone width: nothing scrolls sideways, and axe
 * finds nothing serious, which only the thorough form asks of all three. With SCREENSHOTS set to a folder, it also saves NAME-light.png and the other two there.
 */
export async function checkScreen(page: Page, name: string): Promise<void> {
  await expect(page).toHaveTitle(/./);
  for (const { look, colorScheme, viewport, rules } of LOOKS) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (process.env.SCREENSHOTS) {
      const path = join(process.env.SCREENSHOTS, `${name}-${look}.png`);
      await page.screenshot({ path, fullPage: true, caret: "initial" });
    }

    if (THOROUGH || look === "light") {
      expect(await settledViolations(page, rules), `axe on ${name}, ${look}`).toEqual([]);
    }
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
    await expect.poll(overflow, `sideways scroll on ${name}, ${look}`).toBeLessThanOrEqual(0);
  }
}

/** axe may catch the page in a refresh, in a transition or without its title. What is still there afterwards fails. */
async function settledViolations(page: Page, rules?: string[]): Promise<string[]> {
  if ((await seriousViolations(page, rules)).length === 0) return [];
  await expect(page).toHaveTitle(/./);
  await page.waitForFunction(() => !document.getAnimations().some((each) => each instanceof CSSTransition));
  return seriousViolations(page, rules);
}
