import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");
const manual = readdirSync(join(root, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const FENCED_CODE = /^ *(`{3,})[\s\S]*?^ *\1/gm;
const INLINE_CODE = /(`+).+?\1/g;
const RELATIVE_LINK = /\]\((?![a-z]+:)([^)\s]+)\)/g;

function proseOf(page: string): string {
  return readFileSync(join(root, page), "utf8").replace(FENCED_CODE, "");
}

function linksOf(page: string) {
  return Array.from(proseOf(page).replace(INLINE_CODE, "").matchAll(RELATIVE_LINK), ([, link]) => {
    const [path, anchor] = link.split("#");
    return { page, link, target: path ? join(dirname(page), path) : page, anchor };
  });
}

/** As GitHub names them. */
function anchorsOf(page: string): string[] {
  return Array.from(proseOf(page).matchAll(/^#+ (.+)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const links = ["README.md", ...manual].flatMap(linksOf);

test("every relative link in the README and the manual leads to a file, and to a heading if it names one", () => {
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
});

test("another page leads to every page of the manual", () => {
  const reached = new Set(links.filter(({ page, target }) => page !== target).map(({ target }) => target));
  expect(manual.filter((page) => !reached.has(page))).toEqual([]);
});
